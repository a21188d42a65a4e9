import { type Command, defineCommand } from "../../command.ts";

export const command: Command = defineCommand({
  summary: "Show the store's retention and redaction settings",
  parameters: {},
  examples: ["agent-continuity admin config show --format text"],
  run: async (_values, { client }) => ({ data: await client.getSettings() }),
});
