import type { Agent } from "../agent.ts";
import { hooks } from "./hooks.ts";

export const claude: Agent = {
  name: "claude",
  aliases: ["claude-code"],
  title: "Claude Code",
  executable: "claude",
  shellVariable: "CLAUDECODE",
  fileMention: /(?<![\w\\])@/g,
  colours: ["#d4703f", "#e38d62"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  hooks,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).launcher,
  stream: async () => (await import("./stream.ts")).stream,
};
