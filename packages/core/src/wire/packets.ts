import * as z from "zod";
import { id, position } from "../events/fields.ts";
import { sessionBodies } from "../events/session-bodies.ts";
import { budgetTokens, packetFormat, textPacket } from "./budget.ts";
import { checkpointView, recentStep } from "./checkpoint-view.ts";
import { onBranch, type OperationSchema, stamp } from "./operation.ts";

export const resumePacket = z.object({
  packet: z.literal("agent-continuity"),
  session_id: id("sess"),
  branch_id: id("br"),
  checkpoint: checkpointView,
  /** The most pressing first. */
  next_actions: z.array(z.string()),
  /** Oldest first. `probe` leaves it out. */
  recent: z.array(recentStep).optional(),
  cursor: z.string(),
});

export type ResumePacket = z.infer<typeof resumePacket>;

const packetRequest = onBranch.extend({
  format: packetFormat,
  /** A second bound, in UTF-8 bytes, for a packet that a hook injects. */
  max_bytes: z.number().int().min(1000).optional(),
  /** Only what happened after this position, for an agent that comes back. */
  since: position.optional(),
  /** The caller's git HEAD, so that the packet can say whether the recorded work starts from it. */
  head_commit: z.string().max(64).optional(),
  /** The latest recorded work is in the caller's tree already, so the packet does not say how to apply it. */
  work_in_tree: z.boolean().optional(),
  /** A remark of the caller's that must fit the budget too, such as why it chose this session. */
  notice: z.string().max(500).optional(),
});

const words = z.string().regex(/\S/, "must not be empty");

const branchCheckpoint = z.object({
  session_id: id("sess"),
  branch_id: id("br"),
  position,
  checkpoint: checkpointView,
  next_actions: z.array(z.string()),
  /** Where the agent last edited each of the files that the checkpoint still has. */
  edited_files: z.array(z.object({ path: z.string(), position })),
});

export const packetOperations = {
  getCheckpoint: {
    summary: "Show a branch's whole checkpoint",
    role: "reader",
    input: onBranch,
    output: branchCheckpoint,
  },
  noteCheckpoint: {
    summary: "Add to a checkpoint or correct it, and show the checkpoint",
    role: "writer",
    input: onBranch.extend({
      ...stamp,
      ...sessionBodies["checkpoint.noted"].shape,
      goal: words.optional(),
      rules: z.array(words).optional(),
    }),
    output: branchCheckpoint,
  },
  probe: {
    summary: "The checkpoint and the next actions, under a token budget",
    role: "reader",
    input: packetRequest.extend({ budget_tokens: budgetTokens(600) }),
    output: z.union([resumePacket, textPacket]),
  },
  resume: {
    summary: "What another agent needs to carry on, under a token budget",
    role: "reader",
    input: packetRequest.extend({ budget_tokens: budgetTokens(1600) }),
    output: z.union([resumePacket, textPacket]),
  },
} satisfies Record<string, OperationSchema>;
