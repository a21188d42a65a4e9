import fc from "fast-check";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { cursorIdFromHex } from "../expand/cursor.ts";
import { anyHistory, anyText } from "../testing/any-history.ts";
import { history } from "../testing/history.ts";
import { forTerminal } from "../text/terminal.ts";
import { printedJson } from "../tokens/budget.ts";
import { resumePacket } from "../wire/packets.ts";
import { stripPackets } from "./marker.ts";
import { chatter, jsonOf, packetOf, textOf } from "./testing/packets.ts";

/** The tokenizer itself, so that a fault in our own counting cannot hide. */
const tokensIn = (text: string) => encode(text, { disallowedSpecial: new Set() }).length;

/** Letters and digits in turn make the dearest ids. */
const ids = { sessionId: `sess_${"a1".repeat(16)}`, branchId: `br_${"f0".repeat(16)}` };

const anyRequest = fc.record({
  kind: fc.constantFrom("probe", "resume" as const),
  tokens: fc.oneof(fc.constant(200), fc.integer({ min: 200, max: 700 }), fc.integer({ min: 200, max: 9000 })),
  bytes: fc.option(fc.integer({ min: 1000, max: 10_000 }), { nil: undefined, freq: 2 }),
  title: anyText,
  notice: anyText,
});

test.each(["json", "text"] as const)("no %s packet exceeds its budget, or outlives being stripped", (format) => {
  const property = fc.property(anyHistory, anyRequest, fc.bigInt({ min: 0n }), (events, request, random) => {
    const packet = packetOf(events, format, { ...request, ...ids }).withCursor(cursorIdFromHex(random.toString(16)));
    // The server sends a reply through its schema.
    const printed = "text" in packet ? packet.text : printedJson(resumePacket.parse(packet));
    expect(tokensIn(printed)).toBeLessThanOrEqual(request.tokens);
    expect(Buffer.byteLength(printed)).toBeLessThanOrEqual(request.bytes ?? Infinity);
    expect(printed).toBe("text" in packet ? forTerminal(printed) : printedJson(packet));
    expect(stripPackets(`before\n${printed}after`)).toBe("before\n\nafter");
  });
  fc.assert(property, { seed: 2, numRuns: 100 });
});

test.each([300, 600, 1600])("a long history fills most of %i tokens", (tokens) => {
  for (const language of ["en", "zh"] as const) {
    const task = chatter(history().run(), 100, language);
    for (let turn = 0; turn < 40; turn += 1)
      task.assistant(`Step ${turn}. ${"这一步检查了导入程序。 It checks the importer. ".repeat(4)}`);
    expect(tokensIn(textOf(task, { tokens }))).toBeGreaterThan(tokens * 0.85);
    expect(tokensIn(printedJson(jsonOf(task, { tokens })))).toBeGreaterThan(tokens * 0.85);
  }
});

test("the smallest packet still has the goal and the next step", () => {
  const task = chatter(history().run().user("Add a CSV importer"), 50).note({ next_actions: ["Write the parser"] });
  expect(textOf(task, { tokens: 200, ...ids })).toMatch(/Add a CSV importer[^]*Write the parser/);
  expect(jsonOf(task, { tokens: 200, ...ids })).toMatchObject({
    checkpoint: { goal: { text: "Add a CSV importer" } },
    next_actions: ["Write the parser"],
  });
});

test("for a hook, a large Chinese packet keeps within 10,000 bytes and starts with the next step", () => {
  const task = history().run().user("迁移数据库。".repeat(2000));
  for (let turn = 0; turn < 30; turn += 1) task.assistant(`第${turn}步：${"检查了迁移脚本。".repeat(100)}`);
  const text = textOf(task.note({ next_actions: ["运行迁移"] }), { tokens: 20_000, bytes: 10_000 });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(10_000);
  expect(Buffer.byteLength(text)).toBeGreaterThan(7000);
  expect(text.slice(text.indexOf("## "))).toMatch(/^## Next\n- \[n\d+\] 运行迁移\n/);
});
