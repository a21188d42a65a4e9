import type { Agent } from "../agent.ts";
import { readCodexHook } from "./hooks.ts";

export const codex: Agent = {
  name: "codex",
  aliases: ["codex-cli"],
  title: "Codex",
  executable: "codex",
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  readHook: readCodexHook,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).codexLauncher,
  streamReader: async () => (await import("./stream.ts")).readCodexStream(),
};
