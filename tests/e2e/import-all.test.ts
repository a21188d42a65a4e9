import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ClaudeRows } from "@agent-continuity/agents/transcript/testing/claude-rows";
import { fixture, jsonLines } from "@agent-continuity/agents/transcript/testing/files";
import { unchangedTranscripts } from "@agent-continuity/capture/ingest/unchanged";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct();

function save(chat: ClaudeRows, changedAtSeconds: number, name: string = chat.id) {
  const file = product.write(`.claude/projects/shop/${name}.jsonl`, chat.text);
  utimesSync(file, changedAtSeconds, changedAtSeconds);
  return file;
}

/** Spoils a file, but leaves its size and time, so that only reading it could tell. */
function spoil(file: string) {
  const { size, mtime } = statSync(file);
  writeFileSync(file, "x".repeat(size));
  utimesSync(file, mtime, mtime);
}

test("takes the newest task first, a parent before its fork, and opens no unchanged file the second time", async () => {
  const parent = new ClaudeRows().user("Fix the cart").reply("Fixed");
  const fork = new ClaudeRows();
  fork.rows = parent.rows.slice(0, 1).map((row) => ({ ...row, sessionId: fork.id }));
  fork.leaf = fork.rows[0].uuid;
  const others = [1, 2, 3, 4, 5].map((day) =>
    new ClaudeRows().user(`Day ${day}`).tool("Task", { prompt: "Look" }, "Seen"),
  );
  const files = [
    save(parent, 1000),
    ...others.map((chat, day) => save(chat, 2000 + day, day === 3 ? "renamed" : chat.id)),
    save(fork.reply("No"), 3000),
  ];
  const helper = new ClaudeRows().user("Look").reply("Seen").reply("And more");
  const helperRows = helper.rows.map((row) => ({ ...row, sessionId: others[0]!.id, agentId: "a1", isSidechain: true }));
  const helperFile = product.write(
    `.claude/projects/shop/${others[0]!.id}/subagents/agent-a1.jsonl`,
    jsonLines(helperRows.slice(0, 2)),
  );
  const importAll = () => product.json(["import", "--all"]);

  const { sessions } = await importAll();
  expect(sessions.map(({ file }: any) => file)).toEqual(files.toReversed());
  const [ofFork, ofParent] = [sessions[0], sessions.at(-1)];
  expect(ofFork.session_id).toBe(ofParent.session_id);
  expect(ofParent.branch_id).toBe(ofParent.session_id.replace("sess", "br"));
  const storedAt = async ({ session_id }: any) => (await product.log(session_id))[0].recorded_at;
  expect((await storedAt(ofParent)) < (await storedAt(sessions.at(-2)))).toBe(true);

  const whole = readFileSync(files[4]!);
  spoil(files[4]!);
  expect(await importAll()).toEqual({
    sessions: sessions.map((one: any) => ({ ...one, added: 0, left_out: 0 })),
    skipped: [],
  });
  writeFileSync(files[4]!, whole);

  // A subagent can go on without its parent, and a session can be gone without its file having changed.
  appendFileSync(helperFile, jsonLines(helperRows.slice(2)));
  await product.json(["delete", sessions[1].session_id, "--apply"]);
  const third = await importAll();
  expect(third.sessions.filter(({ added }: any) => added > 0)).toMatchObject([{ file: files[1], added: 1 }]);
  expect(third.skipped.map(({ file }: any) => path.basename(file))).toEqual([`${others[4]!.id}.jsonl`]);
});

test("never passes over a database, of whose conversations an earlier import may have taken only some", async () => {
  for (const name of ["opencode.db", "opencode.db-wal"])
    product.write(`.local/share/opencode/${name}`, readFileSync(fixture(`opencode/${name}`)));
  expect((await product.json(["import", "--from", "opencode", "--all"])).sessions).toHaveLength(6);
  const passedOver = [...(await unchangedTranscripts(product.home)).keys()];
  expect(passedOver.filter(({ agent }) => agent === "opencode")).toEqual([]);
});

test("names a Codex subagent whose parent is gone, and counts the conversations that have nothing new", async () => {
  const [id, parent_thread_id] = [randomUUID(), randomUUID()];
  const meta = { id, cwd: "/work/shop", source: { subagent: { thread_spawn: { parent_thread_id } } } };
  const name = `rollout-2026-04-11T20-32-29-${id}.jsonl`;
  product.write(`.codex/sessions/2026/04/11/${name}`, jsonLines([{ type: "session_meta", payload: meta }]));
  expect(await product.text(["import", "--from", "codex", "--all", "--format", "text"])).toContain(
    `Nothing was added.\nSkipped ${name}: It is a subagent whose parent's file is gone.`,
  );

  save(new ClaudeRows().user("Count the stock"), 5000);
  const importAll = () => product.text(["import", "--from", "claude", "--all", "--format", "text"]);
  expect(await importAll()).toMatch(/^SESSION/);
  expect(await importAll()).toMatch(/^Nothing was added\.\n\d+ conversations? had nothing new\./);
});
