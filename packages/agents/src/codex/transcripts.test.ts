import { appendFileSync, writeFileSync } from "node:fs";
import { readLivePath } from "../transcript/live-path.ts";
import { transcriptStamp } from "../transcript/stamp.ts";
import { turn } from "../transcript/testing/codex-rows.ts";
import { factsIn, jsonLines, readOn, textsOf, useScratchFolder } from "../transcript/testing/files.ts";
import { transcripts } from "./transcripts.ts";

const home = useScratchFolder();
const FIRST = "sessions/2026/11/03/rollout-2026-11-03T09-00-00-thread.jsonl";
const SECOND = "sessions/2026/11/04/rollout-2026-11-04T09-00-00-thread_more.jsonl";

function rollout(prompts: string[], from = 0) {
  const history_base = from > 0 ? { thread_id: "thread", end_ordinal_exclusive: from } : undefined;
  const meta = { type: "session_meta", payload: { id: "thread", cwd: "/work", source: "exec", history_base } };
  return [meta, ...prompts.flatMap(turn)].map((row, index) => ({ ...row, ordinal: from + index }));
}

test("a thread in several files is found once, and reads the same whichever is named", async () => {
  const first = rollout(["one"]);
  const root = home({
    [FIRST]: first,
    [FIRST.replace(/.*\//, "archived_sessions/")]: first,
    [SECOND]: rollout(["two"]),
  });
  expect(await transcripts.find({ env: { CODEX_HOME: root } })).toMatchObject([
    { conversationId: "thread", headless: true },
  ]);
  for (const name of [FIRST, SECOND]) {
    const { entries, conversation } = await readLivePath({ file: `${root}/${name}` });
    expect(entries.map(({ fact }: any) => fact.text)).toEqual(["one", "two"]);
    expect(conversation.formerFirstKeys).toEqual(["turn-two:message.user:1"]);
  }
});

test("a further file shows in the first one's stamp, and is read on from the first one's place", async () => {
  const root = home({ [FIRST]: rollout(["one"]), [SECOND]: "" });
  const [first, second] = [`${root}/${FIRST}`, `${root}/${SECOND}`];
  const [{ place }, stamp] = [await readOn(first), await transcriptStamp(first)];
  writeFileSync(second, jsonLines(rollout(["two"])));
  expect(await transcriptStamp(first)).not.toBe(stamp);

  const later = await readOn(second, place);
  appendFileSync(second, jsonLines(turn("three")));
  const last = await readOn(first, later.place);
  expect([later, last].map(({ steps }) => steps.map(({ fact }) => fact.text))).toEqual([["two"], ["three"]]);
});

test("a file that goes on from the middle of the last is a rewind", async () => {
  const root = home({ [FIRST]: rollout(["one", "wrong"]), [SECOND]: rollout(["right"], 3) });
  expect(textsOf(await factsIn(`${root}/${SECOND}`), "user")).toEqual(["one", "right"]);
});

test("the last name in the index is the title, also when nothing else is new", async () => {
  const named = (id: string, thread_name: string) => ({ id, thread_name });
  const root = home({ [FIRST]: rollout(["one"]) });
  const { place } = await readOn(`${root}/${FIRST}`);
  writeFileSync(
    `${root}/session_index.jsonl`,
    jsonLines([named("thread", "Old"), named("thread", "New"), named("x", "Other")]),
  );
  expect((await readOn(`${root}/${FIRST}`, place)).reader).toMatchObject({
    resumed: true,
    conversation: { title: "New" },
  });
});
