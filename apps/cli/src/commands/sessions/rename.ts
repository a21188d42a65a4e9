import { type Command, defineCommand } from "../../command.ts";
import { anyBranchOption, sessionArgument } from "../../id-parameters.ts";
import { option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Change a session's title",
  parameters: { session: sessionArgument, title: required(option("T", "The new title")), branch: anyBranchOption },
  examples: ['agent-continuity rename sess_4f2a --title "Fix rounding in the cart"'],
  run: async ({ session, title }, { client }) => ({ data: await client.updateSession({ session_id: session, title }) }),
});
