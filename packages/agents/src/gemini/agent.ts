import type { Agent } from "../agent.ts";

export const gemini: Agent = {
  name: "gemini",
  aliases: ["gemini-cli"],
  title: "Gemini CLI",
  executable: "gemini",
};
