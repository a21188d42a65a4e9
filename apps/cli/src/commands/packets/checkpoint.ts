import { LIMITS } from "@agent-continuity/core/limits";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { option, repeated } from "../../parameters.ts";
import { showPacket } from "./packet.ts";

export const command: Command = defineCommand({
  summary: "Show a branch's checkpoint, or add to it",
  details: "The checkpoint keeps itself up to date. What you add here goes into every later packet.",
  parameters: {
    session: sessionArgument,
    summary: option("S", "Where the task stands"),
    decision: repeated("D", "Something that was decided"),
    nextAction: repeated("A", "Something to do next"),
    branch: branchOption,
  },
  examples: ['agent-continuity checkpoint sess_4f2a --decision "Keep prices in cents" --next-action "Run the tests"'],
  async run({ session, branch, summary, decision, nextAction }, context) {
    const { client, globals } = context;
    const where = { session_id: session, branch };
    const hasNote = summary !== undefined || decision.length + nextAction.length > 0;
    const note = { ...where, summary, decisions: decision, next_actions: nextAction };
    const data = await (hasNote ? client.noteCheckpoint(note) : client.getCheckpoint(where));
    if (globals.format === "json") return { data };
    return showPacket("probe", { sessionId: session, branch: data.branch_id }, LIMITS.maxBudgetTokens, context);
  },
});
