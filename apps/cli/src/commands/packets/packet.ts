// What the commands that print a packet have in common.
import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";
import type { TextPacket } from "@agent-continuity/core/wire/budget";
import { findRepository } from "@agent-continuity/workspace/repository";
import type { Outcome } from "../../command.ts";
import type { Context } from "../../context.ts";
import { integer, type Parameter } from "../../parameters.ts";

export interface PacketSource {
  sessionId: string;
  branch?: string | undefined;
  notice?: string;
}

export function budgetOption(byDefault: number): Parameter<number> {
  const { minBudgetTokens: min, maxBudgetTokens: max } = LIMITS;
  const tokens = integer("N", `The most tokens to print, from ${min} to ${max}; by default ${byDefault}`);
  return {
    ...tokens,
    async read(typed, context, label) {
      const budget = (await tokens.read(typed, context, label)) ?? byDefault;
      if (budget >= min && budget <= max) return budget;
      throw new ContinuityError("limit_exceeded", `${label} must be from ${min} to ${max} tokens.`);
    },
  };
}

export async function showPacket(
  operation: "probe" | "resume",
  source: PacketSource,
  budgetTokens: number,
  context: Context,
): Promise<Outcome | void> {
  const packet = await context.client[operation]({
    session_id: source.sessionId,
    branch: source.branch,
    notice: source.notice,
    budget_tokens: budgetTokens,
    format: context.globals.format,
    head_commit: findRepository(context.cwd)?.head ?? undefined,
  });
  return printExactly(packet, context);
}

/** The server counted the tokens of exactly these characters, so nothing may be added or trimmed. */
export function printExactly(packet: object | TextPacket, context: Context): Outcome | Promise<void> {
  return "text" in packet ? context.print(packet.text.replace(/\n$/, "")) : { data: packet };
}
