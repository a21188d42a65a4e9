import { type Command, defineCommand } from "../../command.ts";
import { argument, option } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Revoke all of a user's tokens",
  parameters: { user: argument(option("U", "The user")) },
  examples: ["agent-continuity admin user-disable ana"],
  run: async ({ user }, { client }) => ({ data: await client.disableUser({ user }) }),
});
