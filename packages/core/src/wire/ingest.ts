import * as z from "zod";
import { count, id, name, timestamp } from "../events/fields.ts";
import { runStarted } from "../events/run-bodies.ts";
import { LIMITS } from "../limits.ts";
import { storeSettings } from "../settings.ts";
import { onBranch, type OperationSchema } from "./operation.ts";
import { newEvent } from "./runs.ts";

const stamped = z.strictObject({ event_id: id("evt"), at: timestamp.optional() });

const conversationRecord = z.discriminatedUnion("type", [
  ...newEvent.options,
  /** The user went back to just before the event `before`. */
  stamped.extend({ type: z.literal("rewind"), before: id("evt") }),
  /** The conversation opened with one of our packets. */
  stamped.extend({ type: z.literal("takeover") }),
]);

export type ConversationRecord = z.input<typeof conversationRecord>;

export const ingestOperations = {
  ingest: {
    summary: "Record a conversation's next records. The store works out which are new, and their branch and run",
    role: "writer",
    input: onBranch.extend({
      ...runStarted.omit({ source: true }).shape,
      /** The agent's own id for the conversation. */
      conversation_id: name.optional(),
      /** The `last` of the answer before. Without it, the records are the conversation's first, and go on `branch`. */
      after: id("evt").optional(),
      /** Set for a subagent: the event at which it was started. */
      started_by: id("evt").optional(),
      records: z.array(conversationRecord).max(LIMITS.requestEvents),
      /** Whether further records follow at once. */
      more: z.boolean().default(false),
    }),
    output: z.object({
      /** The last event that the conversation and the store share. */
      last: z.object({ event_id: id("evt"), branch_id: id("br"), run_id: id("run").nullable() }).nullable(),
      /** The records that were new. */
      added: z.array(id("evt")),
      /** With `more`: how many records at the end must come again, since only those that follow can place them. */
      held_back: count,
      /** As they are now, which spares a client that follows a conversation from asking. */
      redaction: storeSettings.shape.redaction,
    }),
  },
} satisfies Record<string, OperationSchema>;
