import * as z from "zod";
import { id, name, position } from "../events/fields.ts";
import { sessionBodies } from "../events/session-bodies.ts";
import { decision, failure, item, passedCheck, quote } from "./checkpoint-view.ts";
import { inSession, type OperationSchema, placement, stamp } from "./operation.ts";
import { fileDiff } from "./work-diff.ts";

/** What a branch did after it parted from the other. Lists are oldest first, and bounded as a checkpoint's are. */
const branchSide = z.object({
  branch_id: id("br"),
  name: z.string(),
  head_position: position,
  requests: z.array(quote),
  rules: z.array(item),
  decisions: z.array(decision),
  failures: z.array(failure),
  passed: z.array(passedCheck),
  /** What the agent said next after a command had failed. */
  lessons: z.array(quote),
  commits: z.array(quote),
  summary: quote.nullable(),
  latest_reply: quote.nullable(),
  files_changed: z.array(z.string()),
  /** Where its latest work was recorded, which may be before the two parted. */
  work_position: position.nullable(),
});

export type BranchSide = z.infer<typeof branchSide>;

const { note, by } = sessionBodies["branch.merged"].shape;

export const branchComparisonOperations = {
  compareBranches: {
    summary: "Set two branches side by side, from where they parted",
    role: "reader",
    input: inSession.extend({ left: name, right: name }),
    output: z.object({
      session_id: id("sess"),
      /** The last position that they have in common. */
      shared_position: position,
      left: branchSide,
      right: branchSide,
      /** From the left one's latest recorded work to the right one's. */
      files: z.array(fileDiff),
    }),
  },
  mergeBranch: {
    summary: "Bring a branch's decisions and findings into another, as one event",
    role: "writer",
    input: inSession.extend({
      ...stamp,
      branch: name,
      /** By default the caller's current branch; or if that is `branch`, the one that it was forked from. */
      into: name.optional(),
      note,
      by,
    }),
    /** `branch_id` and `name` are those of the branch that took the merge. */
    output: placement.extend({ name: z.string(), shared_position: position, merged: branchSide }),
  },
} satisfies Record<string, OperationSchema>;
