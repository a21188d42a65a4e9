import { type Command, defineCommand } from "../../command.ts";
import { branchArgument, sessionArgument } from "../../id-parameters.ts";

export const command: Command = defineCommand({
  summary: "Make a branch your current one",
  parameters: { session: sessionArgument, branch: branchArgument },
  examples: ["agent-continuity branch-switch sess_4f2a main"],
  run: async ({ session, branch }, { client }) => ({
    data: await client.switchBranch({ session_id: session, branch }),
  }),
});
