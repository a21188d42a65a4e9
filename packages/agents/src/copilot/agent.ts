import type { Agent } from "../agent.ts";
import { hooks } from "./hooks.ts";

export const copilot: Agent = {
  name: "copilot",
  aliases: ["copilot-cli", "github-copilot"],
  title: "GitHub Copilot CLI",
  executable: "copilot",
  shellVariable: "COPILOT_AGENT_SESSION_ID",
  hookVariable: "COPILOT_PROJECT_DIR",
  colours: ["#c2458f", "#e57fb8"],
  transcripts: async () => (await import("./transcripts.ts")).transcripts,
  hooks,
  settings: async () => (await import("./settings.ts")).settings,
  launcher: async () => (await import("./launch.ts")).launcher,
  stream: async () => (await import("./stream.ts")).stream,
};
