import { type Command, defineCommand } from "../../command.ts";

export const command: Command = defineCommand({
  summary: "Give an agent tools to look tasks up and correct them, over MCP",
  details: "An agent starts it, and talks to it on standard input and output. `install` sets that up.",
  parameters: {},
  examples: ["agent-continuity mcp"],
  async run(_values, context) {
    const { serve } = await import("../../mcp/server.ts");
    serve(context);
  },
});
