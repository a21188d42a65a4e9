import type { Agent } from "../agent.ts";
import { readClaudeHook } from "./hooks.ts";

export const claude: Agent = {
  name: "claude",
  aliases: ["claude-code"],
  title: "Claude Code",
  executable: "claude",
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  readHook: readClaudeHook,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).claudeLauncher,
  streamReader: async () => (await import("./stream.ts")).readClaudeStream(),
};
