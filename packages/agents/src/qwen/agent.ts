import type { Agent } from "../agent.ts";
import { ANY_MENTION } from "../mentions.ts";
import { hooks } from "./hooks.ts";

export const qwen: Agent = {
  name: "qwen",
  aliases: ["qwen-code"],
  title: "Qwen Code",
  executable: "qwen",
  shellVariable: "QWEN_CODE",
  fileMention: ANY_MENTION,
  colours: ["#0e8fb0", "#45c3e0"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  hooks,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).launcher,
  stream: async () => (await import("./stream.ts")).stream,
};
