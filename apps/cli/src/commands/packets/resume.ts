import { existsSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type Command, defineCommand } from "../../command.ts";
import type { Context } from "../../context.ts";
import { branchOption, resolveId } from "../../id-parameters.ts";
import { option, optionalArgument } from "../../parameters.ts";
import { sessionOrChosen } from "../../session-choice.ts";
import { encodingOption } from "../../text-input.ts";
import { budgetOption, type PacketSource, showPacket } from "./packet.ts";

export const command: Command = defineCommand({
  summary: "Print what another agent needs to carry on",
  details:
    "The packet has the checkpoint, the next actions and the recent activity, within a budget that always holds. Without an argument, it is for this repository's session that a limit has just stopped or that was handed over, else the latest.",
  parameters: {
    source: optionalArgument(option("SESS|FILE", "A session, or a transcript to import first")),
    branch: branchOption,
    budgetTokens: budgetOption(1600),
    encoding: encodingOption,
  },
  examples: [
    "agent-continuity resume --format text",
    "agent-continuity resume examples/cart-fix.jsonl --budget-tokens 800",
  ],
  async run({ source, branch, budgetTokens, encoding }, context) {
    const found = await findSource(source, encoding, context);
    return showPacket("resume", { ...found, branch: branch ?? found.branch }, budgetTokens, context);
  },
});

async function findSource(
  typed: string | undefined,
  encoding: string | undefined,
  context: Context,
): Promise<PacketSource> {
  if (typed !== undefined && isFile(typed)) {
    const { importFirst } = await import("./import-first.ts");
    return importFirst(typed, encoding, context);
  }
  if (encoding) throw new ContinuityError("invalid_input", "--encoding needs a file.");
  if (typed === undefined) return sessionOrChosen(undefined, context);
  return { sessionId: await resolveId("sess", typed, context) };
}

function isFile(typed: string): boolean {
  return /[./]/.test(typed) || (!typed.startsWith("sess_") && existsSync(typed));
}
