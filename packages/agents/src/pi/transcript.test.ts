import { readFileSync } from "node:fs";
import fc from "fast-check";
import { readLivePath } from "../transcript/live-path.ts";
import {
  factsIn,
  ofType,
  outcomesOf,
  readOn,
  sampleFile,
  textsOf,
  useScratchFile,
  useScratchFolder,
  wordsOf,
} from "../transcript/testing/files.ts";
import { transcripts } from "./transcripts.ts";

const write = useScratchFile();
const folderWith = useScratchFolder();

const HEADER = { type: "session", version: 3, id: "s", cwd: "/shop" };
const rowsOf = (name) =>
  readFileSync(sampleFile(name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const row = (id, parentId, message, timestamp = "2026-01-01T00:00:00.000Z") => ({
  type: "message",
  id,
  parentId,
  timestamp,
  message,
});
const prompt = (content) => ({ role: "user", content });
const failed = (errorMessage) => ({ role: "assistant", content: [], stopReason: "error", errorMessage });

test("a session tells its edits, its failing command and what it cost", async () => {
  const facts = await factsIn(sampleFile("07-19-02"));

  expect(facts.flatMap(({ intent }) => intent?.edits ?? [])).toEqual([
    { path: "cart.js", before: "s + i.price, 0", after: "s + i.price * i.qty, 0" },
    { path: "NOTES.md", after: "Prices are whole cents.\n" },
    { path: "NOTES.md", after: "Prices are whole cents.\nTotals count quantity.\n" },
  ]);
  expect(facts.find(({ exit_code }) => exit_code === 1).output).toBe("FAIL: expected 500, got 250");
  expect(ofType(facts, "usage.reported")[0].cost_usd).toBeCloseTo(0.00381, 6);
});

test("a terminal session keeps steering, interrupts, its summary and its name, and nothing of a !! command", async () => {
  const { entries, conversation } = await readLivePath({ file: sampleFile("07-19-03-440") });
  const facts: any[] = entries.map(({ fact }) => fact);

  expect(wordsOf(facts).filter((words) => !words.startsWith("prompt"))).toEqual(["mid_turn: Never use floats."]);
  expect(outcomesOf(facts)).toEqual(["failed", "passed", "timed_out", "failed", "cancelled"]);
  expect(facts.flatMap(({ stop_reason }) => stop_reason ?? [])).toEqual(["interrupted", "interrupted"]);
  expect(facts.find(({ text }) => text === "Carts have a long history").status).toBe("partial");
  expect(ofType(facts, "context.compacted")[0].summary).toMatch(/^The cart total now counts.*Cart total fix$/s);
  expect(conversation).toMatchObject({ title: "Cart work", titleByUser: true, cwd: "/home/dev/shop" });
  expect(JSON.stringify(facts)).not.toContain("private");
});

test("whichever rows the user goes on from, the live path is the way from the root to the last", async () => {
  const move = fc.record({
    from: fc.option(fc.nat()),
    kind: fc.constantFrom("user", "stop", "toolUse", "aborted", "label"),
  });
  const property = fc.asyncProperty(fc.array(move, { maxLength: 11 }), async (moves) => {
    const paths: string[][] = [];
    const rows = [...moves, { from: null, kind: "user" }].map(({ from, kind }, index) => {
      const parent = from === null ? index - 1 : (from % (index + 1)) - 1;
      const [id, parentId] = [`r${index}`, parent < 0 ? null : `r${parent}`];
      paths.push([...(paths[parent] ?? []), ...(kind === "label" ? [] : [id])]);
      if (kind === "label") return { type: "label", id, parentId };
      return row(id, parentId, kind === "user" ? prompt(id) : { role: "assistant", content: id, stopReason: kind });
    });
    expect((await factsIn(write([HEADER, ...rows]))).flatMap(({ text }) => text ?? [])).toEqual(paths.at(-1));
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test("a branch that the user returns to keeps its ending", async () => {
  const facts = await factsIn(sampleFile("07-19-03-440"));
  expect(facts[facts.findIndex(({ text }) => text === "Tests added.") + 2]).toMatchObject({ status: "completed" });
});

test("an error ends the run only once pi has given up", async () => {
  const endings = async (...rows) =>
    ofType(await factsIn(write([HEADER, row("a", null, prompt("Go")), ...rows])), "run.finished");
  const limit = row("b", "a", failed("429 Slow down"), "2999-01-01T00:00:00.000Z");
  const note = { type: "custom", id: "c", parentId: "b", customType: "agent-continuity", data: { resetsAt: null } };

  expect(await endings(limit)).toEqual([]);
  expect((await readOn(write([HEADER, limit]))).place?.awaitsSilence).toBe(true);
  expect(await endings(row("b", "a", failed("429")), { type: "context_edit", id: "c", parentId: "b" })).toEqual([]);
  expect(await endings(limit, note)).toMatchObject([{ stop_reason: "usage_limit" }]);
  expect(await endings(limit, row("c", "b", prompt("Again")))).toMatchObject([{ stop_reason: "usage_limit" }]);
  expect(ofType(await factsIn(sampleFile("07-22-48")), "run.finished")).toMatchObject([{ status: "failed" }]);
});

test("the calls of a reply that was cut off never ran, and are counted as left out", async () => {
  const content = [
    { type: "text", text: "I will" },
    { type: "toolCall", id: "c", name: "write", arguments: {} },
  ];
  const { steps, reader } = await readOn(
    write([HEADER, row("a", null, { role: "assistant", content, stopReason: "aborted" })]),
  );

  expect(steps.map(({ fact }) => fact.type)).toEqual(["message.assistant", "run.finished"]);
  expect(reader.leftOut).toBe(2);
});

test("a file of the first version keeps its keys when pi gives its rows ids", async () => {
  const [{ version, ...header }, ...rows] = rowsOf("07-19-02");
  const old = [{ ...header, modelId: "m" }, ...rows.map((each) => ({ ...each, id: undefined, parentId: undefined }))];
  const before = (await readOn(write(old))).steps;

  expect(before.length).toBeGreaterThan(20);
  expect((await readOn(write([{ ...old[0], version }, ...rows]))).steps).toEqual(before);
});

test.each([
  ['<file name="/shop/.env">\nKEY=1\n</file>\n<file name="/a.png"></file>\nWhy?', "@/shop/.env @/a.png Why?"],
  ['<skill name="audit" location="/s/SKILL.md">\nAlways be brief.\n</skill>\n\ncart.js', "/skill:audit cart.js"],
  ['What does <file name="a">b</file>\n mean?', 'What does <file name="a">b</file>\n mean?'],
])("%j is recorded as it was typed", async (content, typed) => {
  expect(textsOf(await factsIn(write([HEADER, row("a", null, prompt(content))])), "user")).toEqual([typed]);
});

test("a packet that came as a file leads to its session", async () => {
  const { steps } = await readOn(sampleFile("07-31-11"));
  expect(steps[0].origin.session_id).toBe(`sess_${"a".repeat(32)}`);
});

test("sessions are found in their usual folder and in one that the user chose", async () => {
  const session = (id, cwd) => [{ ...HEADER, id, cwd }];
  const HOME = folderWith({
    ".pi/agent/sessions/--my shop--/1.jsonl": session("top", "/my shop"),
    ".pi/agent/sessions/--my shop-web--/2.jsonl": session("below", "/my shop/web"),
    ".pi/agent/sessions/--my shop-web--/3.jsonl": session("beside", "/my shop-web"),
    ".pi/agent/settings.json": '{ "sessionDir": "~/talks" }',
    "talks/4.jsonl": session("chosen", "/my shop"),
    "talks/5.jsonl": session("other", "/other"),
  });
  const found = await transcripts.find({ env: { HOME }, folders: ["/my shop"] });
  expect(found.map(({ conversationId }) => conversationId)).toEqual(["top", "below", "chosen"]);
});
