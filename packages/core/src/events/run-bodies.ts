// What happens in a run: the events that clients append.
import * as z from "zod";
import { count, name, position, runStatus, stopReason, timestamp } from "./fields.ts";

/** A record that an earlier import missed goes last in the log. `follows` is the position that it really came after. */
const placed = z.strictObject({ follows: position.optional() });

const message = placed.extend({ text: z.string(), status: z.enum(["completed", "partial"]).default("completed") });

const userMessage = message.extend({
  /** Set unless it was typed as a turn's prompt. With `plan`, the prompt is a plan that the user approved. */
  occasion: z.enum(["mid_turn", "refusal", "approval", "answer", "plan", "goal"]).optional(),
  /** What the agent had asked, for an `answer`. */
  question: z.string().optional(),
});

/** One stretch of a file, as it was and as it is. With no `before`, `after` is the whole file. */
const fileEdit = z.strictObject({
  path: z.string(),
  before: z.string().optional(),
  after: z.string(),
  /** Where `after` starts, counted from 1. */
  line: count.optional(),
});

/** What a call does, in words that all agents share, so that the fold needs to know no agent's tools. */
export const toolIntent = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("shell"), command: z.string() }),
  z.strictObject({ kind: z.literal("read"), paths: z.array(z.string()) }),
  z.strictObject({ kind: z.literal("edit"), paths: z.array(z.string()), edits: z.array(fileEdit).optional() }),
  z.strictObject({ kind: z.literal("search"), query: z.string() }),
  z.strictObject({ kind: z.literal("delegate"), task: z.string() }),
  z.strictObject({ kind: z.literal("plan") }),
]);

export const planItem = z.strictObject({
  id: z.string().optional(),
  text: z.string().optional(),
  status: z.enum(["pending", "in_progress", "completed", "cancelled"]).optional(),
});

export const runBodies = {
  "message.user": userMessage,
  "message.assistant": message,
  "tool.called": placed.extend({
    call_id: z.string().optional(),
    name: z.string().min(1),
    input: z.unknown().default({}),
    intent: toolIntent.optional(),
  }),
  "tool.returned": placed.extend({
    call_id: z.string().optional(),
    output: z.string(),
    exit_code: z.number().int().nullable().default(null),
    /** The tool failed, whether or not it has an exit code. */
    is_error: z.boolean().optional(),
    /** Why the call neither passed nor failed. After `background`, a second result may tell how it ended. */
    no_outcome: z.enum(["refused", "cancelled", "timed_out", "background"]).optional(),
    /** What really changed, where the call could not say: it wrote a whole file over an older one. */
    edits: z.array(fileEdit).optional(),
  }),
  /** `replace` gives the whole plan; `merge` adds or changes items by their `id`. */
  "plan.updated": placed.extend({ mode: z.enum(["replace", "merge"]), items: z.array(planItem) }),
  /** The user approved a plan that the agent wrote. Where a transcript lacks the plan, `text` says where it is. */
  "plan.approved": placed.extend({ text: z.string() }),
  /** The agent shortened its own context. `summary` is empty where the agent keeps it to itself. */
  "context.compacted": placed.extend({ summary: z.string() }),
  /** What one reply of the model used. `input_tokens` leaves out those read from or written to a cache. */
  "usage.reported": placed.extend({
    model: name.optional(),
    input_tokens: count,
    output_tokens: count,
    cache_read_tokens: count,
    cache_write_tokens: count,
    /** Only where the agent reports one. */
    cost_usd: z.number().min(0).optional(),
  }),
  "run.finished": z.strictObject({
    status: runStatus,
    stop_reason: stopReason.optional(),
    detail: z.string().optional(),
    resets_at: timestamp.optional(),
  }),
};

export const runStarted = z.strictObject({
  agent: name,
  model: name.optional(),
  /** Where the run is recorded from. `conversation_id` is the agent's own id for it. */
  source: z.strictObject({ kind: z.enum(["transcript", "wrapper"]), conversation_id: name.optional() }).optional(),
  /** The folder that the agent worked in, which packets show paths relative to. */
  cwd: z.string().max(4096).optional(),
  /** The top of the git work tree that `cwd` is in. */
  work_tree: z.string().max(4096).optional(),
  git_branch: z.string().max(1000).optional(),
});

export type ToolIntent = z.infer<typeof toolIntent>;
export type PlanItem = z.infer<typeof planItem>;
export type FileEdit = z.infer<typeof fileEdit>;
