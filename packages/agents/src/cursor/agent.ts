// Cursor cannot be run without an account, so this folder rests on published descriptions of its files.
import type { Agent } from "../agent.ts";

export const cursor: Agent = {
  name: "cursor",
  aliases: ["cursor-agent", "cursor-cli"],
  title: "Cursor",
  executable: "cursor-agent",
  shellVariable: "CURSOR_AGENT",
  hookVariable: "CURSOR_PROJECT_DIR",
  colours: ["#5f6b7a", "#a3afbf"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
};
