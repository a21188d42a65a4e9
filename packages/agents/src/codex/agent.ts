import type { Agent } from "../agent.ts";
import { readCodexHook } from "./hooks.ts";

export const codex: Agent = {
  name: "codex",
  aliases: ["codex-cli"],
  title: "Codex",
  executable: "codex",
  readHook: readCodexHook,
  launcher: async () => (await import("./launch.ts")).codexLauncher,
  streamReader: async () => (await import("./stream.ts")).readCodexStream(),
};
