import { type Command, defineCommand } from "../../command.ts";
import { sessionArgument } from "../../id-parameters.ts";

export const command: Command = defineCommand({
  summary: "Show a session",
  parameters: { session: sessionArgument },
  examples: ["agent-continuity show sess_4f2a --format text"],
  run: async ({ session }, { client }) => ({ data: await client.getSession({ session_id: session }) }),
});
