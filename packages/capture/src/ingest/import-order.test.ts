import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ClaudeRows } from "@agent-continuity/agents/transcript/testing/claude-rows";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { byTask } from "./import-order.ts";

const clones = useClones();

test("a subagent goes with its parent and the parent's forks, and holds up no other task", async () => {
  const [folder, home] = [clones.folder(), clones.folder()];
  const save = (name: string, chat: ClaudeRows) => {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, chat.text);
    return { file };
  };
  const chat = new ClaudeRows().user("Fix the tax report.").reply("Looking.");
  const ofSubagent = { sessionId: chat.id, isSidechain: true, agentId: "a1" };
  const subagent = save(`${chat.id}/subagents/agent-a1.jsonl`, new ClaudeRows().user("Find the rate.", ofSubagent));
  const parent = save(`${chat.id}.jsonl`, chat);
  const fork = save("fork.jsonl", chat.fork().user("Try another way."));
  const other = save("other.jsonl", new ClaudeRows().user("Add discount codes."));

  expect(await byTask(home, [subagent, other, parent, fork])).toEqual([[other], [subagent, parent, fork]]);
  expect(await byTask(home, [fork, subagent, other])).toEqual([[fork, subagent], [other]]);
});
