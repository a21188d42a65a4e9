// What a reader of a few events needs to know about the rest of the log.
import * as z from "zod";
import { id, position, timestamp } from "../events/fields.ts";
import { inSession, onBranch, type OperationSchema } from "./operation.ts";

export const timelineOperations = {
  getPlanTexts: {
    summary: "Show the text that each id of the plan had at a position, since a change may name only the id",
    role: "reader",
    input: onBranch.extend({ position }),
    output: z.object({ items: z.array(z.object({ id: z.string(), text: z.string() })) }),
  },
  getLatestStep: {
    summary: "Say where a session's latest message or tool call is. Those of subagents and late records do not count",
    role: "reader",
    input: inSession,
    output: z.object({
      step: z.object({ branch_id: id("br"), position, author: z.string(), at: timestamp }).nullable(),
    }),
  },
} satisfies Record<string, OperationSchema>;
