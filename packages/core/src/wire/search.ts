import * as z from "zod";
import { count, id, name, position, timestamp } from "../events/fields.ts";
import { budgetTokens, packetFormat, textPacket } from "./budget.ts";
import { onBranch, type OperationSchema, sharedOnly } from "./operation.ts";

export const expandPacket = z.object({
  packet: z.literal("agent-continuity"),
  items: z.array(z.string()).describe("Oldest first, each as `#POSITION [TIME] WHO: TEXT`"),
  note: z.string().optional(),
  cursor: z.string(),
});

const query = z.string().max(4000);
const expansion = {
  query: query.optional(),
  at: position.min(1).optional(),
  budget_tokens: budgetTokens(1600),
  format: packetFormat,
};

export const searchKind = z.enum(["request", "decision", "edit", "failure"]);

export const searchHit = z.object({
  session_id: id("sess"),
  branch_id: id("br"),
  title: z.string(),
  project: z.string(),
  position,
  type: z.string(),
  at: timestamp,
  author: z.string(),
  text: z.string(),
});

export const searchOperations = {
  expand: {
    summary: "History by relevance to a query, around a position, or else the latest, under a token budget",
    role: "reader",
    input: onBranch.extend(expansion),
    output: z.union([expandPacket, textPacket]),
  },
  expandCursor: {
    summary: "More history, without what this cursor's packets have shown",
    role: "reader",
    input: z.strictObject({ cursor: z.string().max(64), ...expansion }),
    output: z.union([expandPacket, textPacket]),
  },
  search: {
    summary: "Search all the sessions that the caller may read",
    role: "reader",
    input: z.strictObject({
      query: query.min(1),
      project: name.optional(),
      since: timestamp.optional(),
      user: name.optional().describe("Only events of this user, or of an agent that they ran"),
      agent: name.optional(),
      shared_only: sharedOnly,
      kind: searchKind.optional(),
      limit: z.number().int().min(1).max(100).default(20),
    }),
    output: z.object({
      hits: z.array(searchHit),
      unindexed_events: count.describe("Events that are not yet indexed, and were too many to scan"),
    }),
  },
} satisfies Record<string, OperationSchema>;

export type ExpandPacket = z.infer<typeof expandPacket>;
export type SearchHit = z.infer<typeof searchHit>;
export type SearchKind = z.infer<typeof searchKind>;
