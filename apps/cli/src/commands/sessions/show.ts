import { type Command, defineCommand } from "../../command.ts";
import { anyBranchOption, sessionArgument } from "../../id-parameters.ts";

export const command: Command = defineCommand({
  summary: "Show a session",
  parameters: { session: sessionArgument, branch: anyBranchOption },
  examples: ["agent-continuity show sess_4f2a --format text"],
  run: async ({ session }, { client }) => ({ data: await client.getSession({ session_id: session }) }),
});
