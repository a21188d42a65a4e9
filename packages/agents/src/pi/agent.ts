import type { Agent } from "../agent.ts";
import { hooks } from "./hooks.ts";

export const pi: Agent = {
  name: "pi",
  aliases: ["pi-coding-agent"],
  title: "pi",
  executable: "pi",
  shellVariable: "PI_CODING_AGENT",
  colours: ["#a8820f", "#d9b545"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  hooks,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).launcher,
  stream: async () => (await import("./stream.ts")).stream,
};
