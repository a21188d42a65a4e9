import type { Agent } from "../agent.ts";

export const opencode: Agent = {
  name: "opencode",
  aliases: [],
  title: "OpenCode",
  executable: "opencode",
};
