import * as z from "zod";
import { LIMITS } from "../limits.ts";

const { minBudgetTokens, maxBudgetTokens } = LIMITS;
const outOfRange = `must be from ${minBudgetTokens} to ${maxBudgetTokens} tokens`;

export function budgetTokens(byDefault: number): z.ZodDefault<z.ZodNumber> {
  return z.number().int().min(minBudgetTokens, outOfRange).max(maxBudgetTokens, outOfRange).default(byDefault);
}

/** The budget covers what a client prints: the reply as one line of JSON, or for `text` the reply's `text`. */
export const packetFormat = z.enum(["json", "text"]).default("json");

export const textPacket = z.object({
  session_id: z.string(),
  branch_id: z.string(),
  cursor: z.string(),
  text: z.string(),
});

export type PacketFormat = z.infer<typeof packetFormat>;
export type TextPacket = z.infer<typeof textPacket>;
