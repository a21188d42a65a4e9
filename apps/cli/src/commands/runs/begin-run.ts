import { agentOption } from "../../agent-parameter.ts";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { option, required } from "../../parameters.ts";

export const command: Command = defineCommand({
  summary: "Begin an agent's run on a branch",
  parameters: {
    session: sessionArgument,
    agent: required(agentOption("The agent's name")),
    model: option("M", "The model that it uses"),
    branch: branchOption,
  },
  examples: ["agent-continuity begin-run sess_4f2a --agent claude"],
  async run({ session, ...run }, { client, cwd }) {
    return { data: await client.durable.beginRun({ session_id: session, ...run, cwd }) };
  },
});
