// A checkpoint as its readers get it. A part is absent when there is nothing to say, or no room to say it.
import * as z from "zod";
import { count, position, runStatus, sessionStatus, stopReason } from "../events/fields.ts";

/** Words from the log. `…` marks a cut, and `expand --at` opens the position in full. */
const quote = z.object({ position, text: z.string() });
const said = quote.extend({ by: z.enum(["user", "assistant", "note"]) });

export const checkpointView = z
  .object({
    title: z.string(),
    status: sessionStatus,
    /** Who worked last, when, and how it ended. */
    last_run: z.object({
      agent: z.string(),
      user: z.string(),
      status: z.enum(["running", ...runStatus.options]),
      stop_reason: stopReason.optional(),
      detail: z.string().optional(),
      resets_at: z.string().optional(),
      git_branch: z.string().optional(),
      at: z.string(),
      age: z.string(),
    }),
    /** What to know before starting: a lease, work to apply, late records on a side branch. */
    notices: z.array(z.string()),
    goal: quote,
    /** The first request, once another goal has taken its place. */
    former_goal: quote,
    earlier_requests: z.array(quote),
    /** The reply that a short latest request answers. */
    in_reply_to: quote,
    latest_request: quote,
    rules: z.array(quote),
    handoff: quote.extend({ from: z.string(), to: z.string().optional() }),
    /** From the latest `checkpoint --summary`. */
    summary: quote,
    /** What an agent wrote when it shortened its own context. */
    agent_summary: quote,
    /** The items that are still open. */
    plan: z.array(quote.extend({ status: z.enum(["pending", "in_progress"]) })),
    done: z.array(quote),
    decisions: z.array(said),
    /** Commands that failed and have not passed since. `output` is a tool's, and so is data. */
    failures: z.array(
      quote.extend({
        exit_code: z.number().optional(),
        output: z.string().optional(),
        edited_since: z.literal(true).optional(),
      }),
    ),
    /** Commands that failed under an earlier request and were not run again, though other checks have passed since. */
    earlier_failures: z.array(quote),
    /** The latest command that found nothing, was mistyped or was refused. */
    dead_end: quote.extend({ output: z.string().optional() }),
    last_passed: quote.extend({ edited_since: z.literal(true).optional() }),
    /** The latest first, as is `files_in_use`. */
    files_changed: z.array(z.string()),
    files_in_use: z.array(z.string()),
    /** Lines that show the names in use, as they were written or read at that position: in `path`, or else by `call`. */
    code: z.array(
      quote.extend({ path: z.string().optional(), call: z.string().optional(), source: z.enum(["written", "read"]) }),
    ),
    artifacts: z.array(z.object({ artifact_id: z.string(), kind: z.string(), path: z.string() })),
    earlier_runs: z.array(quote.extend({ agent: z.string(), date: z.string(), ended: z.string() })),
    /** For each list that the budget cut short, how many of its items are missing. */
    omitted: z
      .object({
        next_actions: count,
        rules: count,
        plan: count,
        failures: count,
        files_changed: count,
        artifacts: count,
      })
      .partial(),
  })
  .partial();

export const recentStep = quote.extend({
  role: z.enum(["user", "assistant", "tool"]),
  /** `partial` is a reply that was cut short; `no_result` a call that never returned. */
  status: z.enum(["partial", "failed", "no_result"]).optional(),
  exit_code: z.number().optional(),
  output: z.string().optional(),
});

export type CheckpointView = z.infer<typeof checkpointView>;
export type RecentStep = z.infer<typeof recentStep>;
