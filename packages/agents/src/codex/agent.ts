import type { Agent } from "../agent.ts";
import { hooks } from "./hooks.ts";

export const codex: Agent = {
  name: "codex",
  aliases: ["codex-cli"],
  title: "Codex",
  executable: "codex",
  shellVariable: "CODEX_THREAD_ID",
  colours: ["#17957c", "#3fc0a4"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  hooks,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).launcher,
  stream: async () => (await import("./stream.ts")).stream,
};
