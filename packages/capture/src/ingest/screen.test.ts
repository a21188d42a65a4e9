import type { Step } from "@agent-continuity/agents/transcript/format";
import { fingerprintOf } from "@agent-continuity/core/erasure/fingerprint";
import type { RunFact } from "@agent-continuity/core/events/event";
import { type Consent, EVERYWHERE, placeOf, privateSpans } from "./consent.ts";
import { Screen, type ScreenRules } from "./screen.ts";

const step = (atMs: number | null, fact: RunFact): Step => ({
  key: `k${atMs}`,
  at: atMs === null ? undefined : new Date(atMs).toISOString(),
  fact,
});
const user = (atMs: number, text: string, more = {}) => step(atMs, { type: "message.user", text, ...more });
const reply = (atMs: number | null, text: string) => step(atMs, { type: "message.assistant", text });
const summary = (atMs: number, text: string) => step(atMs, { type: "context.compacted", summary: text });
const PAUSE = { keptOut: [{ fromMs: 10, toMs: 20 }], wrapped: [] };

/** Each step goes through a screen of its own, as it does when each hook finds one more line. */
function passed(rules: ScreenRules, ...steps: Step[]) {
  let { state } = new Screen(rules);
  return steps.flatMap((one) => {
    const screen = new Screen(rules, state);
    const { fact } = (screen.pass(one) ?? {}) as { fact?: { text?: string; summary?: string } };
    ({ state } = screen);
    return fact ? [fact.text ?? fact.summary] : [];
  });
}

test("a turn that began in a pause stays out until the user asks for something else", () => {
  const answer = user(26, "yes, those", { occasion: "answer" });
  const steps = [
    user(5, "before"),
    user(15, "private"),
    reply(25, "about that"),
    answer,
    user(30, "after"),
    reply(31, "done"),
  ];
  expect(passed(PAUSE, ...steps)).toEqual(["before", "after", "done"]);
});

test("a turn that a pause only interrupts goes on after it, and a step without a time has that of the one before", () => {
  const steps = [user(5, "before"), reply(15, "during"), reply(null, "also during"), reply(25, "after")];
  expect(passed(PAUSE, ...steps)).toEqual(["before", "after"]);
});

test("a prompt whose time is only roughly known stays out, with its turn, if it may have fallen in a pause", () => {
  const rough = (text: string, ...between: number[]) => ({ ...step(null, { type: "message.user", text }), between });
  const steps = [rough("before", 0, 9), rough("doubtful", 5, 12), reply(null, "about that"), rough("after", 21, 30)];
  expect(passed(PAUSE, ...steps, reply(null, "done"))).toEqual(["before", "after", "done"]);
});

test("a summary is emptied once the agent has heard something private, but not for what a wrapper recorded", () => {
  const steps = [summary(5, "early"), user(15, "private"), user(25, "after"), summary(30, "it was private")];
  expect(passed(PAUSE, ...steps)).toEqual(["early", "after", ""]);
  expect(passed({ keptOut: [], wrapped: PAUSE.keptOut }, ...steps)).toEqual(["early", "after", "it was private"]);
});

test("what was erased stays erased", () => {
  const key = Buffer.alloc(32, 7);
  const erased = { key, fingerprints: [fingerprintOf("swordfish", key)], event_ids: ["k2"] };
  expect(passed({ keptOut: [], wrapped: [], erased }, user(1, "it is swordfish"), user(2, "all of this"))).toEqual([
    "it is [erased]",
    "[erased]",
  ]);
});

describe("the time between an uninstall and the next install", () => {
  const BEGAN_MS = 2.5;
  const HERE = placeOf("/nowhere");
  const spans = (places: Consent["places"], ...log: [number, string, "in" | "out"][]) =>
    privateSpans(
      { places, pauses: [], changes: log.map(([at, place, opted]) => ({ at, place, agent: "claude", opted })) },
      "/nowhere",
      "claude",
      BEGAN_MS,
    );

  test("is private, whichever of the two was global", () => {
    expect(spans({}, [1, HERE, "in"], [2, HERE, "out"], [3, EVERYWHERE, "in"])).toEqual([{ fromMs: 2, toMs: 3 }]);
    expect(spans({}, [2, EVERYWHERE, "out"], [3, HERE, "in"], [4, EVERYWHERE, "in"])).toEqual([{ fromMs: 2, toMs: 3 }]);
  });

  test("is private from the uninstall on, for a conversation that it cut short", () => {
    expect(spans({}, [1, HERE, "in"], [3, HERE, "out"])).toEqual([{ fromMs: 3 }]);
  });

  test("is not, where the other still held, for another place, or while `continue` is all that records", () => {
    expect(spans({ [EVERYWHERE]: ["claude"] }, [2, HERE, "out"], [3, HERE, "in"])).toEqual([]);
    expect(spans({}, [2, "/other", "out"], [3, "/other", "in"])).toEqual([]);
    expect(spans({}, [1, HERE, "in"], [2, HERE, "out"])).toEqual([]);
  });
});
