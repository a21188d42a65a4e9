// No silent loss: whatever is put into a transcript is recorded, or else counted.
import fc from "fast-check";
import { jsonLines, readOn, useScratchFile } from "./testing/files.ts";

const write = useScratchFile();

interface TranscriptWriter {
  header: object;
  message(role: "user" | "assistant", id: string, blocks: unknown[]): object[];
  text(text: string): object;
  reasoning: object;
  strangeRecord: object;
  /** A record written again under its id is the same record. */
  rewrites?: true;
}

const text = (words: string) => ({ type: "text", text: words });
const reasoning = { type: "reasoning", text: "Hm." };
const WRITERS: Record<string, TranscriptWriter> = {
  claude: {
    header: { type: "mode", sessionId: "s" },
    message: (type, uuid, content) => [{ type, uuid, sessionId: "s", message: { content } }],
    text,
    reasoning: { type: "thinking", thinking: "Hm." },
    strangeRecord: { type: "novelty" },
  },
  codex: {
    header: { type: "session_meta", payload: { id: "s" } },
    message: (role, turn_id, content) =>
      [
        { type: "task_started", turn_id },
        { type: "item_completed", item: { type: role === "user" ? "UserMessage" : "AgentMessage", content } },
      ].map((payload) => ({ type: "event_msg", payload })),
    text,
    reasoning,
    strangeRecord: { type: "event_msg", payload: { type: "item_completed", item: { type: "Novelty" } } },
  },
  gemini: {
    header: { sessionId: "s", projectHash: "p" },
    message: (role, id, content) => [{ id, type: role === "user" ? role : "gemini", content }],
    text: (words) => ({ text: words }),
    reasoning: { text: "Hm.", thought: true },
    strangeRecord: { id: "n", type: "novelty" },
    rewrites: true,
  },
  opencode: {
    header: { info: { id: "ses_1" } },
    // Two messages with one time are what can share a key.
    message: (role, id, parts) => [
      { info: { id: JSON.stringify(parts), role, time: { created: id, completed: 1 } }, parts },
    ],
    text,
    reasoning,
    strangeRecord: { info: { role: "novelty" } },
  },
  pi: {
    header: { type: "session", version: 3, id: "s", cwd: "/shop" },
    message: (role, id, content) => [{ type: "message", id, message: { role, content } }],
    text,
    reasoning: { type: "thinking", thinking: "Hm." },
    strangeRecord: { type: "novelty" },
  },
  qwen: {
    header: { type: "system", subtype: "session_model", uuid: "h", sessionId: "s", systemPayload: {} },
    message: (type, uuid, parts) => [{ type, uuid, sessionId: "s", message: { parts } }],
    text: (words) => ({ text: words }),
    reasoning: { text: "Hm.", thought: true },
    strangeRecord: { type: "system", subtype: "novelty" },
    rewrites: true,
  },
  copilot: {
    header: { type: "session.start", data: { sessionId: "s" } },
    message: (role, id, content) => [{ type: `${role}.message`, id, data: { content } }],
    text,
    reasoning,
    strangeRecord: { type: "novelty", data: {} },
  },
  cursor: {
    header: { type: "turn_ended", status: "success" },
    message: (role, _id, content) => [{ role, message: { content } }],
    text,
    reasoning,
    strangeRecord: { type: "novelty" },
  },
  atif: {
    header: { schema_version: "ATIF-v1.7" },
    message: (source, step_id, message) => [{ step_id, source, message }],
    text,
    reasoning,
    strangeRecord: { step_id: 0, source: "novelty" },
  },
  chat: {
    header: { role: "system", text: "Be kind." },
    message: (role, id, content) => [{ id, role, content }],
    text,
    reasoning,
    strangeRecord: { role: "novelty", text: "?" },
  },
};

const record = fc.oneof(
  fc.constantFrom("strange" as const, "damaged" as const),
  fc.record({
    role: fc.constantFrom("user" as const, "assistant" as const),
    id: fc.nat(3),
    strangeBlocks: fc.array(fc.constantFrom({ type: "hologram", data: 1 }, 7), { maxLength: 2 }),
    reasons: fc.boolean(),
  }),
);

test.each(Object.entries(WRITERS))(
  "%s: each record and block is recorded or counted, under a key of its own",
  async (_, writer) => {
    const property = fc.asyncProperty(fc.array(record, { maxLength: 12 }), async (records) => {
      const wanted = { texts: [] as string[], unknown: 0, damaged: 0, reasoning: 0 };
      const lines = records.map((given, index) => {
        if (given === "damaged") return (wanted.damaged += 1) && '{"cut": "sho\n';
        if (given === "strange") return (wanted.unknown += 1) && jsonLines([writer.strangeRecord]);
        wanted.texts.push(`Message ${index}`);
        wanted.unknown += given.strangeBlocks.length;
        wanted.reasoning += Number(given.reasons);
        const blocks = [
          ...given.strangeBlocks,
          writer.text(`Message ${index}`),
          ...(given.reasons ? [writer.reasoning] : []),
        ];
        return jsonLines(writer.message(given.role, `${writer.rewrites ? index : given.id}`, blocks));
      });
      const { steps, reader } = await readOn(write(jsonLines([writer.header]) + lines.join("")));

      expect(steps.flatMap(({ fact }) => fact.text ?? [])).toEqual(wanted.texts);
      expect(new Set(steps.map(({ key }) => key)).size).toBe(steps.length);
      expect({
        recorded: reader.recorded,
        unknown: [...reader.unknown.values()].reduce((sum, count) => sum + count, 0),
        damaged: reader.flaws.damaged,
        collisions: reader.flaws.collisions,
      }).toEqual({
        recorded: wanted.texts.length,
        unknown: wanted.unknown,
        damaged: wanted.damaged,
        collisions: steps.filter(({ key }) => key.includes(":other:")).length,
      });
      expect(reader.leftOut).toBeGreaterThan(wanted.reasoning);
    });
    await fc.assert(property, { seed: 15, numRuns: 60 });
  },
);

test("two records with one id collide, also across reads, while a record written twice does not", async () => {
  const { header, ...claude } = WRITERS.claude!;
  const rows = [header, ...["One", "One"].flatMap((words) => claude.message("user", "id", [text(words)]))];
  const early = await readOn(write(rows));
  const late = await readOn(write([...rows, ...claude.message("user", "id", [text("Two")])]), early.place);

  expect([early, late].map(({ reader }) => reader.flaws.collisions)).toEqual([0, 1]);
  expect(late.steps).toMatchObject([{ key: expect.stringMatching(/^id:0:other:/), fact: { text: "Two" } }]);
});
