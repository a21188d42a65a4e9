import type { Agent } from "../agent.ts";
import { hooks } from "./hooks.ts";

export const opencode: Agent = {
  name: "opencode",
  aliases: [],
  title: "OpenCode",
  executable: "opencode",
  shellVariable: "OPENCODE",
  colours: ["#9160d6", "#b48ff0"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  hooks,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).launcher,
  stream: async () => (await import("./stream.ts")).stream,
};
