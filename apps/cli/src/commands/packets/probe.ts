import { type Command, defineCommand } from "../../command.ts";
import { branchOption, id } from "../../id-parameters.ts";
import { optionalArgument } from "../../parameters.ts";
import { sessionOrChosen } from "../../session-choice.ts";
import { budgetOption, showPacket } from "./packet.ts";

export const command: Command = defineCommand({
  summary: "Print a session's checkpoint and next actions, in few tokens",
  parameters: {
    session: optionalArgument(id("sess", "The session; inside a repository it may be left out")),
    branch: branchOption,
    budgetTokens: budgetOption(600),
  },
  examples: ["agent-continuity probe", "agent-continuity probe sess_4f2a --budget-tokens 300"],
  async run({ session, branch, budgetTokens }, context) {
    return showPacket("probe", { ...(await sessionOrChosen(session, context)), branch }, budgetTokens, context);
  },
});
