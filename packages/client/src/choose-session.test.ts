import { type Candidate, chooseSession } from "./choose-session.ts";

function session(session_id: string, minutesAgo: number, fields: Partial<Candidate> = {}): Candidate {
  const updated_at = new Date(Date.UTC(2026, 0, 30) - minutesAgo * 60_000).toISOString();
  return { session_id, title: session_id, agent: "claude", stop_reason: null, handoff: null, updated_at, ...fields };
}

const limited = { stop_reason: "usage_limit" } as const;
const handed = { handoff: { from: "ana", to: "ben", note: null, branch_id: "br", at: "" } };

test.each<[string, Candidate[], string]>([
  ["the latest", [session("old", 60), session("new", 1)], "new"],
  [
    "one that a limit has just stopped, over a later one",
    [session("stopped", 30, limited), session("new", 1)],
    "stopped",
  ],
  ["one that was handed over, over a later one", [session("handed", 30, handed), session("new", 1)], "handed"],
  ["the latest, over one stopped last week", [session("stopped", 10_000, limited), session("new", 1)], "new"],
  ["the later of two stops that are hours apart", [session("a", 200, limited), session("b", 5, limited)], "b"],
])("chooses %s", (_, candidates, chosen) => {
  expect(chooseSession(candidates).session.session_id).toBe(chosen);
});

test("lists the sessions that stopped side by side", () => {
  expect(() => chooseSession([session("cart", 3, limited), session("search", 1, limited)])).toThrow(/search.*cart/);
});

test("says so when there is none", () => {
  expect(() => chooseSession([])).toThrow("You have no session in this project.");
});
