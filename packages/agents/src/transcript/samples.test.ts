import { readFileSync } from "node:fs";
import { jest } from "@jest/globals";
import fc from "fast-check";
import { newEvent } from "@agent-continuity/core/wire/runs";
import { readLivePath } from "./live-path.ts";
import { factsIn, fixture, ofType, readOn, sampleFile, SAMPLES, textsOf, useScratchFile } from "./testing/files.ts";

const write = useScratchFile();

test.each(SAMPLES)("$file gives each message once, and ties each failure to its command", async (sample) => {
  const { entries, format, unknown, flaws } = await readLivePath({ file: fixture(sample.file) });
  const facts: any[] = entries.filter(({ delegated }) => !delegated).map(({ fact }) => fact);
  const inherited = sample.agent === "codex" && sample.forkOf ? -1 : 0;
  const commandOf = (id: string) => facts.find((fact) => fact.call_id === id).intent.command;

  expect({ format, unknown, damaged: flaws.damaged }).toEqual({ format: sample.agent, unknown: {}, damaged: 0 });
  expect(textsOf(facts, "user").slice(inherited)).toEqual(sample.user.map((text) => text.replace(/^"|"$/g, "")));
  expect(textsOf(facts, "assistant").slice(inherited)).toEqual(sample.assistant);
  const failures = facts.filter(({ exit_code }) => exit_code > 0).map(({ call_id }) => commandOf(call_id));
  expect(failures).toEqual(inherited ? ["node test.js"] : sample.failures);
});

test.each(["111111111111.jsonl", "09-51-29", "09-51-55", "09-57-00", "aaaaaaa9", "export/main"])(
  "%s tells the edited files, the plan and the failing test's own output",
  async (name) => {
    const facts = await factsIn(sampleFile(name));
    const edited = facts.flatMap(({ intent }) => (intent?.kind === "edit" ? intent.paths : []));
    const planned = facts.flatMap(({ items = [] }) => items.flatMap(({ text }: any) => text ?? []));

    expect(edited.map((file) => file.replace("/home/dev/shop/", ""))).toEqual(["cart.js", "NOTES.md"]);
    expect([...new Set(planned)]).toEqual(["Fix the cart total", "Write NOTES.md"]);
    expect(facts.find(({ exit_code }) => exit_code === 1).output).toMatch(
      /^(Exit code 1\n)?FAIL: expected 500, got 250\n?$/,
    );
  },
);

test.each(["111111111111.jsonl", "09-51-29", "09-57-00", "aaaaaaa9", "export/main"])(
  "%s keeps its summary",
  async (name) => {
    const summaries = (await factsIn(sampleFile(name))).filter(({ type }) => type === "context.compacted");
    expect(summaries).toEqual([expect.objectContaining({ summary: expect.stringMatching(/^SUMMARY: the cart/) })]);
  },
);

test.each([
  ["111111111114.jsonl", { stop_reason: "usage_limit" }],
  ["09-51-52", { stop_reason: "usage_limit", resets_at: "2026-12-25T12:51:52.000Z" }],
  ["09-53-04", { stop_reason: "usage_limit" }],
  ["export/rate", { stop_reason: "usage_limit" }],
  ["07-19-03-668", { stop_reason: "usage_limit" }],
  ["07-31-11", { stop_reason: "usage_limit", resets_at: "2026-12-30T10:31:26.369Z" }],
  ["e4e4b562", { stop_reason: "usage_limit" }],
  ["export/tui", { stop_reason: "interrupted" }],
])("%s ends as partial, with its reason", async (name, reason) => {
  expect((await factsIn(sampleFile(name))).at(-1)).toMatchObject({
    type: "run.finished",
    status: "partial",
    ...reason,
  });
});

// The scripted model reports 1,200 tokens in, 200 of them cached, and 50 out, of which 10 are reasoning.
test.each([
  ["09-51-48", 3],
  ["aaaaaaa3.jsonl", 2],
  ["subagent-parent", 2],
  ["07-19-02", 7],
  ["bb463bce", 9],
])("%s has each reply's usage once", async (name, replies) => {
  const usage = { input_tokens: 1000, output_tokens: 50, cache_read_tokens: 200, model: expect.any(String) };
  expect(ofType(await factsIn(sampleFile(name)), "usage.reported")).toMatchObject(Array(replies).fill(usage));
});

test.each(["11111111111a.jsonl", "09-52-38", "09-51-29", "aaaaaaa9", "07-19-03-440", "07-31-11", "bb172e7b"])(
  "%s, read while it grows and cut at any byte, gives the same steps as read whole",
  async (name) => {
    // A file that is still growing has not gone quiet.
    const clock = jest.spyOn(Date, "now").mockReturnValue(0);
    const bytes = readFileSync(sampleFile(name));
    const whole = await readOn(write(bytes));
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length), async (cut) => {
        const early = await readOn(write(bytes.subarray(0, cut)));
        const late = await readOn(write(bytes), early.place);
        expect([...early.steps, ...late.steps]).toEqual(whole.steps);
        const saved = JSON.stringify(early.place ?? {});
        expect(whole.steps.filter(({ fact }) => fact?.text && saved.includes(fact.text))).toEqual([]);
      }),
      { seed: 7, numRuns: 15, endOnFailure: true },
    );
    clock.mockRestore();
  },
);

/** Whatever a file holds, it is refused with a reason, or gives events that the store accepts. */
async function expectReadOrRefused(file: string) {
  const facts = await factsIn(file).catch((error) => {
    if (error.code === "invalid_input") return [];
    throw error;
  });
  for (const fact of facts) newEvent.parse(JSON.parse(JSON.stringify({ ...fact, event_id: `evt_${"0".repeat(32)}` })));
}

function withValuesReplaced(value: any, next: () => unknown): unknown {
  const replacement = next();
  if (replacement !== undefined) return replacement;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withValuesReplaced(item, next));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withValuesReplaced(item, next)]));
}

describe.each([
  "111111111119.jsonl",
  "09-51-29",
  "09-57-00",
  "aaaaaaa9",
  "export/main",
  "07-19-03-440",
  "chats/8510b750",
  "copilot/session-state/cccccccc-1111-4111-8111-111111111116/events.jsonl",
])("fuzzing %s", (name) => {
  const bytes = readFileSync(name.startsWith("copilot") ? fixture(name) : sampleFile(name));

  test("with values of the wrong type", async () => {
    const records = name.startsWith("export") ? [bytes.toString()] : bytes.toString().trim().split("\n");
    const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("", "__proto__", -1, 1e308, { toString: 1 }));
    await fc.assert(
      fc.asyncProperty(fc.array(odd, { minLength: 1 }), fc.integer({ min: 3, max: 60 }), async (values, every) => {
        let seen = 0;
        const next = () => ((seen += 1) % every === 0 ? values[seen % values.length] : undefined);
        await expectReadOrRefused(write(records.map((record) => withValuesReplaced(JSON.parse(record), next))));
      }),
      { seed: 11, numRuns: 30, endOnFailure: true },
    );
  });

  test("with bytes overwritten", async () => {
    const changes = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.constantFrom(...Buffer.from('{}[]",\\\n\0\xff'))));
    await fc.assert(
      fc.asyncProperty(changes, async (list) => {
        const changed = Buffer.from(bytes);
        for (const [offset, byte] of list) changed[offset] = byte;
        await expectReadOrRefused(write(changed));
      }),
      { seed: 13, numRuns: 15, endOnFailure: true },
    );
  });
});
