import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ClaudeRows } from "@agent-continuity/agents/transcript/testing/claude-rows";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { localTranscripts } from "./local-transcripts.ts";

const clones = useClones();

test("no number of a plugin's later one-shots hides the person's conversation", async () => {
  const [cwd, home] = [clones.init().root, clones.folder()];
  process.env.CLAUDE_CONFIG_DIR = clones.folder();
  const project = path.join(process.env.CLAUDE_CONFIG_DIR, "projects", cwd.replace(/[^a-z0-9]/gi, "-"));
  mkdirSync(project, { recursive: true });
  const save = (chat: ClaudeRows) => {
    const file = path.join(project, `${chat.id}.jsonl`);
    writeFileSync(file, chat.text);
    return file;
  };
  const person = save(new ClaudeRows().user("Fix the tax report.", { cwd, entrypoint: "cli" }));
  utimesSync(person, new Date(0), new Date(Date.now() - 60_000));
  for (let shot = 0; shot < 210; shot++) save(new ClaudeRows().user("Sum up.", { cwd, entrypoint: "sdk-cli" }));

  const found = await localTranscripts(home, { cwd, agent: "claude" });
  expect(found.filter(({ headless }) => !headless)).toMatchObject([{ transcript: person }]);
  expect(found).toHaveLength(201);
});
