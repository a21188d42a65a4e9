import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { ContinuityError, type ErrorCode } from "@agent-continuity/core/errors";
import { installedPath } from "@agent-continuity/home/installation";
import { jest } from "@jest/globals";
import fc from "fast-check";
import { newId } from "../new-id.ts";
import { scratchFolder } from "../testing/scratch.ts";
import type { Call } from "../transport/call.ts";
import { drain } from "./drain.ts";
import { eraseFromSpool } from "./erase.ts";
import { spoolFiles, nextSpoolFile } from "./folders.ts";
import { spoolRecord } from "./pending.ts";
import { decodeLines, type Destination, encodeLine } from "./record.ts";
import { collectAbandoned, replyEvents } from "./reply-file.ts";
import { pruneSpool, readdress, retrySetAside, spoolStatus } from "./upkeep.ts";
import { thisWriter } from "./writer.ts";

const HERE = { address: "embedded" };
const RUN = { session_id: newId("sess"), run_id: newId("run") };
let home: string;

beforeEach(() => void (home = scratchFolder()));
afterEach(() => void jest.restoreAllMocks());

function spool(text: string, destination: Destination = HERE) {
  const events = [{ event_id: newId("evt"), type: "message.user" as const, text }];
  spoolRecord(home, { destination, operation: "appendEvents", input: { ...RUN, events } });
}

/** Drains into a list of the requests that were accepted. A request with one of `refusing`'s texts is refused. */
async function deliver(destination: Destination = HERE, refusing: Record<string, ErrorCode> = {}) {
  const requests: any[] = [];
  const call = async (operation: string, input: any) => {
    const code = input.events?.map(({ text }: any) => refusing[text]).find(Boolean);
    if (code) throw new ContinuityError(code, "Refused.");
    requests.push({ operation, ...input });
  };
  const drained = await drain(home, destination, call as Call);
  const events = requests.flatMap((request) => request.events ?? []);
  return { ...drained, requests, events, texts: events.map(({ text }) => text) };
}

test("records arrive in the order written, even if the clock is set back", async () => {
  spool("first");
  jest.spyOn(Date, "now").mockReturnValue(Date.now() - 5 * 3_600_000);
  spool("second");
  expect((await deliver()).texts).toEqual(["first", "second"]);
});

test("2,000 records take two requests, marked as late", async () => {
  const texts = Array.from({ length: 2000 }, (_, index) => `message ${index}`);
  const first = nextSpoolFile(home, "pending");
  for (const [index, text] of texts.entries()) {
    const input = { ...RUN, events: [{ event_id: newId("evt"), type: "message.user", text }] };
    writeFileSync(
      first.replace(".jsonl", `${1000 + index}.jsonl`),
      encodeLine({ destination: HERE, operation: "appendEvents", input }),
    );
  }
  const delivered = await deliver();
  expect(delivered).toMatchObject({ recovered: 2000, texts, requests: [{ late: true }, { late: true }] });
});

test("a refused record is set aside alone, and can be tried again", async () => {
  ["a", "bad", "c"].forEach((text) => spool(text));
  expect((await deliver(HERE, { bad: "gone" })).texts).toEqual(["a", "c"]);
  expect(spoolStatus(home)).toMatchObject({ pending: 0, set_aside_records: [{ code: "gone" }] });
  retrySetAside(home);
  expect((await deliver()).texts).toEqual(["bad"]);
});

test.each<ErrorCode>(["unreachable", "rate_limited", "unauthenticated", "internal"])(
  "%s keeps a record and those behind it",
  async (code) => {
    ["a", "b"].forEach((text) => spool(text));
    expect(await deliver(HERE, { a: code })).toMatchObject({ recovered: 0, stoppedBy: { code } });
    expect((await deliver()).texts).toEqual(["a", "b"]);
  },
);

test("a record that keeps making the store fail stops blocking the rest", async () => {
  ["poison", "b"].forEach((text) => spool(text));
  await deliver(HERE, { poison: "internal" });
  jest.spyOn(Date, "now").mockReturnValue(Date.now() + 11 * 60_000);
  expect((await deliver(HERE, { poison: "internal" })).texts).toEqual(["b"]);
  expect(spoolStatus(home).set_aside).toBe(1);
});

test("a record goes to its own store and user at any address, and to no other", async () => {
  const meant = { address: "https://a", store_id: "store_1", user: "ana" };
  spool("for ana", meant);
  for (const other of [HERE, { ...meant, store_id: "store_2" }, { ...meant, user: "ben" }]) {
    expect((await deliver(other)).texts).toEqual([]);
  }
  expect((await deliver({ ...meant, address: "https://b" })).texts).toEqual(["for ana"]);
});

test("records can be pointed at a server's new address", async () => {
  spool("moved", { address: "https://old" });
  readdress(home, "https://old", HERE);
  expect((await deliver()).texts).toEqual(["moved"]);
});

test("a torn last line and a changed byte are set aside, and the whole lines keep their order", async () => {
  ["a", "b", "c"].forEach((text) => spool(text));
  const [first, second] = spoolFiles(home, "pending");
  appendFileSync(first!, '{"version":1,"oper');
  writeFileSync(second!, readFileSync(second!, "utf8").replace('"text":"b"', '"text":"x"'));
  expect((await deliver()).texts).toEqual(["a", "c"]);
  expect(spoolStatus(home)).toMatchObject({ pending: 0, set_aside_records: [{ code: "torn" }, { code: "torn" }] });
});

test("records that were joined into one file keep their place", async () => {
  ["a", "b", "c"].forEach((text) => spool(text));
  const [first, second] = spoolFiles(home, "pending");
  appendFileSync(first!, readFileSync(second!));
  rmSync(second!);
  await deliver(HERE, { a: "unreachable" });
  expect((await deliver()).texts).toEqual(["a", "b", "c"]);
});

test("a newer release's record is left for that release", async () => {
  writeFileSync(nextSpoolFile(home, "pending"), encodeLine({ version: 2, anything: true }));
  spool("ours");
  expect((await deliver()).texts).toEqual(["ours"]);
  expect(spoolStatus(home)).toMatchObject({ pending: 1, set_aside: 0 });
});

test("a spool of format version 1 is still delivered", async () => {
  cpSync(installedPath("tests/fixtures/home-v1"), home, { recursive: true });
  const { requests, texts } = await deliver();
  expect(requests.map(({ operation }) => operation)).toEqual(["createSession", "beginRun", "appendEvents"]);
  expect(texts).toEqual(["The total ignores the discount 折扣"]);
});

test("any string survives a line, and no cut line passes for whole", () => {
  const anyText = fc.array(fc.nat(0xffff)).map((units) => String.fromCharCode(...units));
  const property = fc.property(anyText, fc.nat(), (text, cut) => {
    const line = encodeLine({ text });
    expect(decodeLines(line)).toEqual([{ kind: "whole", content: { text } }]);
    expect(decodeLines(line.slice(0, 1 + (cut % (line.length - 2))))).toMatchObject([{ kind: "torn" }]);
  });
  fc.assert(property, { seed: 1 });
});

test("a dead writer's reply becomes a partial message before its run's end, and a live one's is left", async () => {
  const dead = { ...thisWriter(), pid: spawnSync("true").pid };
  const leave = (writer: object, guards: string, chunks: string[]) => {
    const lines = [
      { ...RUN, destination: HERE, writer, guards, event_id: newId("evt") },
      ...chunks.map((text) => ({ text })),
    ];
    writeFileSync(nextSpoolFile(home, "replies"), lines.map(encodeLine).join(""));
  };
  leave(dead, "run", []);
  leave(dead, "reply", ["half a ", "reply"]);
  leave(thisWriter(), "reply", ["still going"]);

  collectAbandoned(home);
  expect((await deliver()).events).toMatchObject([
    { type: "message.assistant", text: "half a reply", status: "partial" },
    { type: "run.finished", status: "partial", stop_reason: "interrupted" },
  ]);
  expect(spoolFiles(home, "replies")).toHaveLength(1);
});

test("a reply too long for one message is split between characters", () => {
  const text = `a${"😀".repeat(3_000_000)}`;
  const pieces = replyEvents(newId("evt"), text, "completed").map((event: any) => event.text);
  expect(pieces.map((piece) => piece.length)).toEqual([5_242_879, 757_122]);
  expect(pieces.join("") === text).toBe(true);
});

test("an erasure reaches pending, refused and torn records, and its preview changes nothing", async () => {
  const secret = 'hun"ter2';
  spool(`refused ${secret}`);
  appendFileSync(spoolFiles(home, "pending")[0]!, JSON.stringify({ text: secret }).slice(0, -1));
  await deliver(HERE, { [`refused ${secret}`]: "denied" });
  spool(`pending ${secret}`);
  spool("clean");
  const erase = (apply: boolean) => eraseFromSpool(home, secret, { apply });

  expect([erase(false).length, erase(true).length, erase(false).length]).toEqual([3, 3, 0]);
  expect(
    spoolFiles(home, "set-aside")
      .map((file) => readFileSync(file, "utf8"))
      .join(""),
  ).not.toContain("ter2");
  expect((await deliver()).texts).toEqual(["pending [erased]", "clean"]);
});

test("an erasure takes the part of its text that a torn line ends in", () => {
  spool("whole");
  const [file] = spoolFiles(home, "pending");
  appendFileSync(file!, '{"text":"use walrus-on');
  eraseFromSpool(home, "walrus-on-ice", { apply: true });
  expect(readFileSync(file!, "utf8")).toMatch(/"use \[erased\]\n$/);
});

test("pruning removes what was set aside long ago, and never a pending record", async () => {
  ["old", "new"].forEach((text) => spool(text));
  await deliver(HERE, { old: "gone", new: "gone" });
  spool("pending");
  const [old] = spoolFiles(home, "set-aside");
  for (const file of [old!, ...spoolFiles(home, "pending")]) utimesSync(file, 0, 0);

  expect(pruneSpool(home, { keepDays: 30, apply: false })).toEqual([old]);
  expect(pruneSpool(home, { keepDays: 30, apply: true })).toEqual([old]);
  expect(spoolStatus(home)).toMatchObject({ pending: 1, set_aside: 1 });
});

test("overwritten bytes spoil only the lines that they are in, and never pass for another record", () => {
  const records = ["first", "zweite Zeile ü", "三"].map((text) => ({ text }));
  const file = Buffer.from(records.map(encodeLine).join(""));
  const property = fc.property(fc.nat(file.length - 1), fc.uint8Array({ maxLength: 8 }), (at, bytes) => {
    const damaged = Buffer.from(file);
    Buffer.from(bytes).copy(damaged, at);
    const whole = decodeLines(damaged.toString()).flatMap((line) => (line.kind === "whole" ? [line.content] : []));
    expect(records).toEqual(expect.arrayContaining(whole));
    expect(whole.length).toBeGreaterThanOrEqual(records.length - 2);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});
