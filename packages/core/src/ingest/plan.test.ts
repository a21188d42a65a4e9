import type { Fact } from "../events/event.ts";
import { twinId } from "../ids.ts";
import { Ledger } from "../session/ledger.ts";
import { history } from "../testing/history.ts";
import { compareRecords, type IngestRecord, type IngestRequest, type Stored } from "./compare.ts";
import { derivedId } from "./derived-id.ts";
import { planIngest } from "./plan.ts";

const idOf = (word: string) => derivedId("evt", word);
const said = (word: string) =>
  ({ type: "message.user", event_id: idOf(word), text: word, status: "completed" }) as const;
const LIMIT = { type: "run.finished", status: "partial", stop_reason: "usage_limit" } as const;
const USAGE = { input_tokens: 1, output_tokens: 1, cache_read_tokens: 0, cache_write_tokens: 0 };

/** One branch, on which each conversation says some words in a run of its own. */
class Session {
  readonly #log = history();

  run(conversation_id: string, ...words: string[]) {
    this.#log.run("claude", { source: { kind: "transcript", conversation_id }, git_branch: "main" });
    for (const word of words)
      this.#log.add({ type: "message.user", text: word, status: "completed" }, { event_id: idOf(word) });
    return this;
  }

  add(fact: Fact, word = fact.type as string) {
    this.#log.add(fact, { event_id: idOf(word) });
    return this;
  }

  /** The plan in words. */
  ingest(given: (string | IngestRecord)[], changes: Partial<IngestRequest> = {}) {
    const { events } = this.#log;
    const ledger = new Ledger(twinId("sess", events[0]!.branch_id));
    for (const event of events) ledger.apply(event, event.position);
    const stored = new Map<string, Stored>(
      events.map((event) => [event.event_id, { ...event, epoch: event.position, late: "follows" in event }]),
    );
    const records = given.map((record) => (typeof record === "string" ? said(record) : record));
    const request = {
      session_id: ledger.sessionId,
      agent: "claude",
      conversation_id: "a",
      records,
      more: false,
      ...changes,
    };
    const comparison = compareRecords(request, stored);
    const since = events
      .slice(comparison.shared?.position ?? Infinity)
      .filter((event) => "text" in event && !("follows" in event));
    const { moves, heldBack } = planIngest(request, comparison, {
      stored,
      user: "ada",
      runs: [...ledger.runs.values()],
      branches: [...ledger.branches.values()],
      runsSince: since.map(({ run_id }) => run_id!),
    });
    const words = moves.map((move) => {
      if (move.kind === "fork")
        return `${move.reason} ${move.before ? "before" : "after"} ${stored.get(move.event_id)?.position ?? "new"}`;
      if (move.kind === "begin_run") return "new run";
      const { event } = move;
      return ("text" in event ? event.text : event.type) + ("follows" in event ? ` follows ${event.follows}` : "");
    });
    return heldBack > 0 ? [...words, `${heldBack} held back`] : words;
  }
}

const session = () => new Session();

test("a new conversation begins a run, and one that grew adds only its tail", () => {
  expect(session().ingest(["one", "two"])).toEqual(["new run", "one", "two"]);
  expect(session().run("a", "one").ingest(["one", "two", "two"])).toEqual(["two"]);
  expect(
    session()
      .run("a", "one")
      .ingest(["two"], { after: idOf("one") }),
  ).toEqual(["two"]);
});

test("an old record that is written again takes the conversation nowhere", () => {
  expect(
    session()
      .run("a", "one", "two")
      .ingest(["one", "three"], { after: idOf("two") }),
  ).toEqual(["three"]);
});

test("what was missed goes last and says where it belongs, once", () => {
  const stored = session().run("a", "one", "three");
  expect(stored.ingest(["one", "two", "three", "four"])).toEqual(["two follows 3", "four"]);
  stored.add({ type: "message.user", text: "two", status: "completed", follows: 3 }, "two");
  expect(stored.ingest(["one", "two", "three", "four"])).toEqual(["four"]);
});

test("a batch that ends in what may be a gap waits for the next, unless nothing was stored after it", () => {
  expect(session().run("a", "one", "three").ingest(["one", "two"], { more: true })).toEqual(["1 held back"]);
  expect(session().run("a", "one").ingest(["one", "two"], { more: true })).toEqual(["two"]);
});

test("a conversation that goes on differently is a rewind, and a copy of another is a fork", () => {
  const stored = session().run("a", "one", "two");
  expect(stored.ingest(["one", "other"])).toEqual(["rewind after 3", "new run", "other"]);
  expect(stored.ingest(["one", "other"], { conversation_id: "b" })).toEqual(["fork after 3", "new run", "other"]);
  expect(stored.ingest(["one"], { conversation_id: "b" })).toEqual(["fork after 3"]);
  expect(stored.ingest(["one"])).toEqual([]);
});

test("a rewind forks before the prompt that it names, stored or new, and not at all for one that stayed out", () => {
  const back = (word: string) => ({ type: "rewind", event_id: idOf("back"), before: idOf(word) }) as const;
  expect(
    session()
      .run("a", "one")
      .ingest(["one", back("one"), "new"]),
  ).toEqual(["rewind before 3", "new run", "new"]);
  expect(session().ingest(["one", back("one")])).toEqual(["new run", "one", "rewind before new"]);
  expect(
    session()
      .run("a", "one")
      .ingest(["one", back("paused"), "two"]),
  ).toEqual(["two"]);
});

test("after a stop or another's work, a new turn is a new run, but a late result stays with the old one", () => {
  const result = { type: "tool.returned", event_id: idOf("result"), output: "", exit_code: 0 } as const;
  const after = { after: idOf("one") };
  expect(session().run("a", "one").add(LIMIT).ingest([result, "two"], after)).toEqual([
    "tool.returned",
    "new run",
    "two",
  ]);
  expect(session().run("a", "one").run("b", "theirs").ingest(["two"], after)).toEqual(["new run", "two"]);
  expect(
    session()
      .ingest(["one", { ...LIMIT, event_id: idOf("limit") }, "two"])
      .slice(2),
  ).toEqual(["run.finished", "new run", "two"]);
});

test("a run has one git branch", () => {
  const stored = session().run("a", "one");
  expect(stored.ingest(["one", "two", "three"], { git_branch: "feat" })).toEqual([
    "run.finished",
    "new run",
    "two",
    "three",
  ]);
  expect(stored.ingest(["one", "two"], { git_branch: "main" })).toEqual(["two"]);
});

test("a subagent branches off at the call that started it", () => {
  const subagent = { conversation_id: "child", started_by: idOf("one") };
  expect(session().run("a", "one", "two").ingest(["found"], subagent)).toEqual([
    "subagent after 3",
    "new run",
    "found",
  ]);
});

test("the usage of a reply that is stored already forks nothing", () => {
  const usage = { type: "usage.reported", event_id: idOf("usage"), ...USAGE } as const;
  expect(session().run("a", "one", "dropped").ingest(["one", usage])).toEqual(["usage.reported follows 3"]);
});
