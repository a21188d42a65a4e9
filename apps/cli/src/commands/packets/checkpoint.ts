import { LIMITS } from "@agent-continuity/core/limits";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, id } from "../../id-parameters.ts";
import { option, optionalArgument, repeated } from "../../parameters.ts";
import { sessionOrOwn } from "../../session-choice.ts";
import { writerOf } from "../../writer.ts";
import { showPacket } from "./packet.ts";

export const command: Command = defineCommand({
  summary: "Show a branch's checkpoint, add to it, or correct it",
  details:
    "The checkpoint keeps itself up to date. What you state here goes into every later packet, until you end it by the id that the checkpoint shows.",
  parameters: {
    session: optionalArgument(id("sess", "The session; by default this conversation's, or else this repository's")),
    goal: option("G", "What the task is"),
    rule: repeated("R", "A standing order"),
    summary: option("S", "Where the task stands"),
    decision: repeated("D", "Something that was decided"),
    nextAction: repeated("A", "Something to do next"),
    drop: repeated("ID", "An item that is wrong, or no longer holds"),
    done: repeated("ID", "An item that is finished"),
    branch: branchOption,
  },
  examples: [
    'agent-continuity checkpoint --goal "Add discount codes" --rule "Never use floats" --drop r12',
    'agent-continuity checkpoint sess_4f2a --decision "Keep prices in cents" --next-action "Run the tests"',
  ],
  async run({ session, branch, goal, rule, summary, decision, nextAction, drop, done }, context) {
    const { sessionId, notice } = await sessionOrOwn(session, context);
    const { client, globals } = context;
    const where = { session_id: sessionId, branch };
    const note = {
      goal,
      rules: rule,
      summary,
      decisions: decision,
      next_actions: nextAction,
      drop: idsIn(drop),
      done: idsIn(done),
    };
    const hasNote = Object.values(note)
      .flat()
      .some((value) => value !== undefined);
    const data = await (hasNote
      ? client.noteCheckpoint({ ...where, ...note, ...(await writerOf(context)) })
      : client.getCheckpoint(where));
    if (globals.format === "text") {
      return showPacket("probe", { sessionId, branch: data.branch_id, notice }, LIMITS.maxBudgetTokens, context);
    }
    if (notice) context.warn(notice);
    return { data };
  },
});

/** Ids as a packet prints them, in brackets, or several with commas between. */
function idsIn(typed: string[]): string[] {
  return typed.flatMap((list) => list.split(",")).map((each) => each.trim().replace(/^\[(.*)\]$/, "$1"));
}
