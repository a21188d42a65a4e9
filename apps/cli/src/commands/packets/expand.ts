import { type Command, defineCommand } from "../../command.ts";
import { branchOption, resolveId } from "../../id-parameters.ts";
import { argument, integer, option } from "../../parameters.ts";
import { expandCursor } from "../../stores-in-view.ts";
import { budgetOption, printExactly } from "./packet.ts";

export const command: Command = defineCommand({
  summary: "Print more of a session's history",
  details:
    "With a packet's cursor, nothing that has been shown is shown again. Without --query or --at, it goes back in time.",
  parameters: {
    source: argument(option("CURSOR|SESS", "A packet's cursor, or a session")),
    query: option("Q", "What to look for"),
    at: integer("POSITION", "Show this event and its neighbours"),
    branch: branchOption,
    budgetTokens: budgetOption(1600),
  },
  examples: ['agent-continuity expand sess_4f2a --query "rounding"', "agent-continuity expand sess_4f2a --at 57"],
  async run({ source, query, at, branch, budgetTokens }, context) {
    const wanted = { query, at, budget_tokens: budgetTokens, format: context.globals.format };
    if (source.startsWith("cur_"))
      return printExactly(await expandCursor(context.client, { cursor: source, ...wanted }), context);
    const session_id = await resolveId("sess", source, context);
    return printExactly(await context.client.expand({ session_id, branch, ...wanted }), context);
  },
});
