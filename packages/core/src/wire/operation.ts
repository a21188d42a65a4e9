import * as z from "zod";
import { id, name, type Role, timestamp } from "../events/fields.ts";

export interface OperationSchema {
  summary: string;
  /** The least role that may call it. */
  role: Role;
  input: z.ZodObject;
  output: z.ZodType;
}

export const inSession = z.strictObject({ session_id: id("sess") });

/** `branch` is an id or a name. Without it, the caller's current branch is meant. */
export const onBranch = inSession.extend({ branch: name.optional() });

/** For a write that makes one event. With an `event_id` it is safe to retry; `at` is the client's time. */
export const stamp = { event_id: id("evt").optional(), at: timestamp.optional() };

/** Where a write landed. */
export const placement = z.object({
  session_id: id("sess"),
  branch_id: id("br"),
  event_id: id("evt"),
  position: z.number(),
});

export type Placement = z.infer<typeof placement>;

export const sharedOnly: z.ZodOptional<z.ZodBoolean> = z
  .boolean()
  .optional()
  .describe("Leave out private sessions, even the caller's own");
