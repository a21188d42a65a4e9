import { agentOption } from "../../agent-parameter.ts";
import { type Command, defineCommand } from "../../command.ts";
import { branchArgument, sessionArgument } from "../../id-parameters.ts";
import { required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Give up a branch's lease",
  parameters: {
    session: sessionArgument,
    branch: branchArgument,
    agent: required(agentOption("The agent that holds it")),
  },
  examples: ["agent-continuity lease-release sess_4f2a main --agent codex"],
  run: async ({ session, ...lease }, { client }) => ({
    data: await client.releaseLease({ session_id: session, ...lease }),
  }),
});
