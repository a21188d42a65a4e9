import { type Command, defineCommand } from "../../command.ts";
import { sessionArgument } from "../../id-parameters.ts";
import { option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Give an absent person's session to another user, on the record",
  details: "A private session must be named by its whole id, since not even an admin can see it.",
  parameters: { session: sessionArgument, to: required(option("U", "Its new owner")) },
  examples: ["agent-continuity admin transfer sess_4f2a --to ben"],
  run: async ({ session, to }, { client }) => ({ data: await client.transferSession({ session_id: session, to }) }),
});
