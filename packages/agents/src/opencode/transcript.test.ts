import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readLivePath } from "../transcript/live-path.ts";
import { conversationsIn } from "../transcript/open.ts";
import { factsIn, fixture, textsOf, useScratchFile } from "../transcript/testing/files.ts";

const write = useScratchFile();
const DATABASE = fixture("opencode/opencode.db");
const EXPORT = fixture("opencode/export/main.json");
const conversationId = JSON.parse(readFileSync(EXPORT, "utf8")).info.id;

test("the database, with its last turn only in the log, reads like the export and is left untouched", async () => {
  const before = readdirSync(fixture("opencode"));
  expect((await readLivePath({ file: DATABASE, conversationId })).entries).toEqual(
    (await readLivePath({ file: EXPORT })).entries,
  );
  expect(await conversationsIn(DATABASE)).toHaveLength(6);
  expect(readdirSync(fixture("opencode"))).toEqual(before);
});

test("a commit that is torn in the log is not seen", async () => {
  const file = write("");
  copyFileSync(DATABASE, file);
  writeFileSync(`${file}-wal`, readFileSync(`${DATABASE}-wal`).subarray(0, -2000));
  const { entries } = await readLivePath({ file, conversationId });
  expect(
    textsOf(
      entries.map(({ fact }) => fact),
      "user",
    ).at(-1),
  ).toBe("Fill the context.");
});

test("a damaged database is refused with the reason", async () => {
  const file = write(readFileSync(DATABASE).fill(0xff, 100, 8192));
  writeFileSync(`${file}-wal`, "");
  await expect(conversationsIn(file)).rejects.toMatchObject({ code: "invalid_input" });
});

const withReply = (created: number, parts: object[]) =>
  factsIn(
    write(
      JSON.stringify({ info: { id: "ses_1" }, messages: [{ info: { role: "assistant", time: { created } }, parts }] }),
    ),
  );

test("a reply under way is read only as far as it has settled", async () => {
  const facts = await withReply(Date.now(), [
    { type: "text", text: "Whole.", time: { start: 1, end: 2 } },
    { type: "text", text: "Half a sen", time: { start: 3 } },
  ]);
  expect(facts).toEqual([{ type: "message.assistant", text: "Whole." }]);
});

test("a reply that stays empty is a usage limit, but not at once", async () => {
  expect(await withReply(Date.now() + 600_000, [])).toEqual([]);
  expect(await withReply(Date.now() - 600_000, [])).toMatchObject([{ status: "partial", stop_reason: "usage_limit" }]);
});
