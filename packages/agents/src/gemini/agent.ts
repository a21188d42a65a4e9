import type { Agent } from "../agent.ts";
import { readGeminiHook } from "./hooks.ts";

export const gemini: Agent = {
  name: "gemini",
  aliases: ["gemini-cli"],
  title: "Gemini CLI",
  executable: "gemini",
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  readHook: readGeminiHook,
  compactsSilently: true,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).geminiLauncher,
  streamReader: async () => (await import("./stream.ts")).readGeminiStream(),
};
