import { type Command, defineCommand } from "../../command.ts";
import { branchOption, resolveId } from "../../id-parameters.ts";
import { argument, integer, option } from "../../parameters.ts";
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
    const { client, globals } = context;
    const wanted = { query, at, budget_tokens: budgetTokens, format: globals.format };
    const packet = source.startsWith("cur_")
      ? await client.expandCursor({ cursor: source, ...wanted })
      : await client.expand({ session_id: await resolveId("sess", source, context), branch, ...wanted });
    return printExactly(packet, context);
  },
});
