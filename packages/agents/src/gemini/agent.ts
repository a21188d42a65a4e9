import type { Agent } from "../agent.ts";
import { ANY_MENTION } from "../mentions.ts";
import { hooks } from "./hooks.ts";

export const gemini: Agent = {
  name: "gemini",
  aliases: ["gemini-cli"],
  title: "Gemini CLI",
  executable: "gemini",
  limitExitCode: 173,
  shellVariable: "GEMINI_CLI",
  fileMention: ANY_MENTION,
  colours: ["#3b82e6", "#6aa6f8"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  hooks,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).launcher,
  stream: async () => (await import("./stream.ts")).stream,
};
