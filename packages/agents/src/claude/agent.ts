import type { Agent } from "../agent.ts";

export const claude: Agent = {
  name: "claude",
  aliases: ["claude-code"],
  title: "Claude Code",
  executable: "claude",
};
