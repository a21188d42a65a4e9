import type { Agent } from "../agent.ts";
import { readOpenCodeHook } from "./hooks.ts";

export const opencode: Agent = {
  name: "opencode",
  aliases: [],
  title: "OpenCode",
  executable: "opencode",
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  readHook: readOpenCodeHook,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).openCodeLauncher,
  streamReader: async () => (await import("./stream.ts")).readOpenCodeStream(),
};
