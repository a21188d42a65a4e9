import * as z from "zod";
import { type IdPrefix, idPattern } from "../ids.ts";

export function id(prefix: IdPrefix): z.ZodString {
  return z.string().regex(idPattern(prefix), `must be ${prefix}_ and 32 hex digits`);
}

/** The name of a project, branch, user or agent. It goes into SQL columns, which cannot hold every string. */
export const name: z.ZodString = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters");

export const title: z.ZodString = z.string().min(1).max(1000);
export const sha256: z.ZodString = z.string().regex(/^[0-9a-f]{64}$/, "must be 64 hex digits");
export const timestamp: z.ZodISODateTime = z.iso
  .datetime({ offset: true })
  .refine((time) => time >= "1900" && time < "9000", "must be in the years 1900 to 8999");
export const position: z.ZodNumber = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);
export const count: z.ZodNumber = z.number().int().min(0);

export const sessionStatus = z.enum(["active", "completed", "archived"]);
export const visibility = z.enum(["project", "private"]);
export const runStatus = z.enum(["completed", "partial", "failed"]);
export const stopReason = z.enum(["usage_limit", "context_full", "interrupted", "error"]);
export const branchReason = z.enum(["manual", "rewind", "fork", "subagent", "late", "snapshot"]);
export const role = z.enum(["reader", "writer", "admin"]);

export type SessionStatus = z.infer<typeof sessionStatus>;
export type Visibility = z.infer<typeof visibility>;
export type RunStatus = z.infer<typeof runStatus>;
export type StopReason = z.infer<typeof stopReason>;
export type BranchReason = z.infer<typeof branchReason>;
export type Role = z.infer<typeof role>;
