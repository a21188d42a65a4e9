import type { Agent } from "../agent.ts";

export const codex: Agent = {
  name: "codex",
  aliases: ["codex-cli"],
  title: "Codex",
  executable: "codex",
};
