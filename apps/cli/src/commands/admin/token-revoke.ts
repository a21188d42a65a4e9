import { type Command, defineCommand } from "../../command.ts";
import { id } from "../../id-parameters.ts";
import { argument } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Revoke a token",
  parameters: { token: argument(id("tok", "The token's id")) },
  examples: ["agent-continuity admin token-revoke tok_51d3"],
  run: async ({ token }, { client }) => ({ data: await client.revokeToken({ token_id: token }) }),
});
