import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { readLivePath } from "../live-path.ts";
import { noFlaws } from "../row-source.ts";
import { factsIn, fixture, jsonLines, sampleFile, textsOf, useScratchFile } from "../testing/files.ts";
import { documentHeader, documentItems } from "./document.ts";

const MIB = 1024 * 1024;
const write = useScratchFile();
const TEXTS = ["a\u2028b \0 \\u0000 \ud83d 😀", "数据库 [1], {2}"];
const entries = TEXTS.map((text) => ({ role: "user", text }));
const lines = jsonLines(entries);
const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each<[string, string | Buffer]>([
  ["JSON Lines", lines],
  ["no last line feed", lines.trim()],
  ["a byte order mark", `\uFEFF${lines}`],
  ["CRLF and blank lines", `\r\n${lines.replaceAll("\n", "\r\n \r\n")}`],
  ["carriage returns alone", lines.replaceAll("\n", "\r")],
  ["UTF-16", utf16(`\uFEFF${lines}`)],
  ["big-endian UTF-16", utf16(`\uFEFF${lines}`).swap16()],
  ["a document with a trailing comma and an end-of-file mark", `${JSON.stringify(entries).slice(0, -1)},]\r\n\x1a`],
  ["an array", JSON.stringify(entries)],
  ["an indented document", JSON.stringify({ title: "t", messages: entries, more: [{ messages: [] }] }, null, 2)],
  ["a document after a status line", `Exporting\n${JSON.stringify({ messages: entries })}`],
  ["other letter case", lines.replaceAll('"role":"user","text"', '"Role":" USER","Content"')],
  ["gzip", gzipSync(lines)],
])("a chat log saved as %s reads exactly", async (_form, content) => {
  const { entries: read, flaws, unknown } = await readLivePath({ file: write(content) });
  expect(read.map(({ fact }) => fact)).toEqual(TEXTS.map((text) => ({ type: "message.user", text })));
  expect({ flaws, unknown }).toEqual({ flaws: noFlaws(), unknown: {} });
});

describe.each([
  ["gbk", "c4e3bac3", "你好"],
  ["windows-1252", "636166e92080", "café €"],
])("a file saved as %s", (encoding, hex, text) => {
  const saved = (json: string) =>
    write(Buffer.from(json.replace("@", Buffer.from(hex, "hex").toString("latin1")), "latin1"));
  const [ascii, other] = ["hi", "@"].map((said) => JSON.stringify({ role: "user", text: said }));

  test.each([`${other}\n`, `${ascii}\n${other}\n`, `[${other}]`])(
    "is refused until its encoding is named",
    async (json) => {
      const file = saved(json);
      await expect(factsIn(file)).rejects.toMatchObject({
        message: `${file} is not valid UTF-8 text.`,
        hint: expect.stringContaining("--encoding"),
      });
      expect((await readLivePath({ file, encoding })).entries.at(-1)?.fact).toMatchObject({ text });
    },
  );

  test("in an agent's transcript is one damaged record", async () => {
    const whole = readFileSync(sampleFile("09-57-00"), "latin1");
    const { entries: read, flaws } = await readLivePath({
      file: write(Buffer.concat([Buffer.from(whole, "latin1"), readFileSync(saved(`${other}\n`))])),
    });
    expect([read.length > 0, flaws.damaged]).toEqual([true, 1]);
  });
});

test("a document with bad syntax is refused with the line", async () => {
  const broken = JSON.stringify({ messages: entries }, null, 2).replace('"role":', '"role"');
  await expect(factsIn(write(broken))).rejects.toThrow("line 4 is not valid JSON");
});

test("a damaged line is counted with its number, an unknown one by its kind, and an unfinished one waits", async () => {
  const file = write(
    Buffer.from(`{"role":"us\n${lines}{"role":"narrator","text":"x"}\n{"role":"user","text":"数`).subarray(0, -1),
  );
  const { entries: read, flaws, unknown } = await readLivePath({ file });
  expect(read).toHaveLength(2);
  expect(flaws).toMatchObject({ damaged: 1, damagedLines: [1], unfinished: true });
  expect(unknown).toEqual({ "role narrator": 1 });
});

test("a document that is cut short keeps its whole messages, and is reported", async () => {
  const { entries: read, flaws } = await readLivePath({
    file: write(JSON.stringify({ messages: entries }).slice(0, -9)),
  });
  expect([read.length, flaws.damaged]).toEqual([1, 1]);
});

test("a document splits the same way wherever its chunks end", () => {
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), { maxLength: 4 });
  fc.assert(
    fc.property(objects, fc.string(), fc.integer({ min: 1, max: 9 }), (messages, title, size) => {
      const bytes = Buffer.from(JSON.stringify({ title, messages, after: [title] }));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      expect(documentHeader(chunks)).toEqual({ title, after: [title] });
      expect(JSON.stringify([...documentItems(chunks, noFlaws())])).toBe(JSON.stringify(messages));
    }),
    { seed: 3 },
  );
});

test.each(["# Notes\n", "hello", '{"name":"package"}\n', "[1, 2]\n", "\x89PNG\r\n\x1a\n\0"])(
  "%j is no transcript",
  async (text) => {
    await expect(factsIn(write(text))).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining("not a transcript"),
    });
  },
);

test("an oversized message keeps its head, tail, size and hash", async () => {
  const text = `head ${'"数😀\\\n'.repeat(1.4 * MIB)} tail`;
  const { entries: read, flaws } = await readLivePath({ file: write([{ role: "user", text }, entries[1]]) });
  const [kept, next] = textsOf(
    read.map(({ fact }) => fact),
    "user",
  );

  expect(kept.length).toBeLessThan(MIB);
  expect([kept.slice(0, 5), kept.slice(-5), next]).toEqual(["head ", " tail", TEXTS[1]]);
  expect(/was (\d+) bytes, sha256 (\w+)/.exec(kept)?.slice(1)).toEqual([
    String(Buffer.byteLength(text)),
    createHash("sha256").update(text).digest("hex"),
  ]);
  expect(flaws.clipped).toBe(1);
});

test("arguments nested past the limit are left out, and their call is kept", async () => {
  const tool_calls = [{ function: { name: "deep", arguments: `${"[".repeat(300)}${"]".repeat(300)}` } }];
  const facts = await factsIn(write([{ role: "assistant", content: "", tool_calls }]));
  expect(facts).toMatchObject([{ name: "deep", input: expect.stringContaining("nested deeper") }]);
});

describe("zstd", () => {
  const packed = readFileSync(fixture("codex/rollout.jsonl.zst"));

  test("reads like the file that it holds", async () => {
    expect(await factsIn(write(packed))).toEqual(await factsIn(sampleFile("09-57-00")));
  });

  test.each([
    ["cut short", packed.subarray(0, -40)],
    ["corrupt", Buffer.from(packed).fill(0xff, 8, 60)],
  ])("that is %s is refused", async (_how, bytes) => {
    await expect(factsIn(write(bytes))).rejects.toMatchObject({
      message: expect.stringContaining("damaged or cut short"),
    });
  });

  test("that expands without end is refused", async () => {
    const frameHeader = Buffer.from("28b52ffd0058", "hex");
    const blockOfOneByte = Buffer.from("02001020", "hex");
    const bomb = Buffer.concat([packed, frameHeader, ...Array(100_000).fill(blockOfOneByte)]);
    await expect(factsIn(write(bomb))).rejects.toMatchObject({ code: "limit_exceeded" });
  });
});
