// A checkpoint as its readers get it. A part is absent when there is nothing to say, or no room to say it.
import * as z from "zod";
import { count, id, position, runStatus, sessionStatus, stopReason } from "../events/fields.ts";

/** Words from the log. `…` marks a cut, and `expand --at` opens the position in full. */
export const quote = z.object({ position, text: z.string() });
/** Something asserted, which `checkpoint --drop` or `--done` ends by its `id`. */
export const item = z.object({
  id: z.string(),
  ...quote.shape,
  source: z.enum(["stated", "observed", "guessed"]),
  /** Set when it was an agent that stated it. */
  stated_by: z.literal("agent").optional(),
  /** A later position which suggests that it no longer holds. */
  outdated_at: position.optional(),
  /** The branch that it comes from, if that is another. Packets leave it out. */
  branch_id: id("br").optional(),
});
const planItem = item.extend({ status: z.enum(["pending", "in_progress"]) });
const result = { output: z.string().optional(), edited_since: z.literal(true).optional() };
export const failure = item.extend({ exit_code: z.number().optional(), ...result });
export const passedCheck = quote.extend(result);
export const decision = item.extend({
  by: z.enum(["user", "assistant", "note"]),
  /** The name of the branch that it was made on, if a merge brought it. Its `position` is then the merge's. */
  merged_from: z.string().optional(),
});
/** `proposed` marks an agent's, which no person has confirmed. */
const projectNote = z.object({ text: z.string(), author: z.string(), proposed: z.literal(true).optional() });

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
      /** The git branch that the task was last seen on. */
      git_branch: z.string().optional(),
      /** The task's folder, from the top of the work tree. */
      folder: z.string().optional(),
      at: z.string(),
      age: z.string(),
    }),
    /** What to know before starting: a lease, work to apply, late records on a side branch. */
    notices: z.array(z.string()),
    /** The stated goal, which has an `id`, or else the request that opened the task in hand. */
    goal: item.partial({ id: true }),
    /** The first request, once another has opened a task. */
    former_goal: quote,
    /** A message that came before any request or call, such as another agent's brief. */
    opening: quote,
    /** The latest plan that the user approved. */
    approved_plan: quote,
    earlier_requests: z.array(quote),
    /** The reply that a brief latest request answers. */
    in_reply_to: quote,
    latest_request: quote,
    /** Only where there is no `recent`. */
    latest_reply: quote,
    rules: z.array(item),
    /** Orders that were given for an earlier task, and may have ended with it. */
    earlier_rules: z.array(item),
    /** The project's lasting notes, those about the task's files first. Only packets have them. */
    project_notes: z.array(projectNote),
    /** Calls that the user, a hook or a permission rule refused. */
    refused: z.array(item),
    handoff: item.extend({ from: z.string(), to: z.string().optional() }),
    /** From the latest `checkpoint --summary`. */
    summary: quote,
    /** What an agent wrote when it shortened its own context. */
    agent_summary: quote,
    /** The next actions that were stated, with their ids. */
    noted_actions: z.array(item),
    /** The items that are still open. */
    plan: z.array(planItem),
    /** Items that were never ticked off, though the work has moved on. */
    earlier_plan: z.array(planItem),
    done: z.array(item),
    decisions: z.array(decision),
    /** The branches that were merged into this one. `text` is the reason that was given. */
    merges: z.array(item.extend({ branch: z.string(), author: z.string() })),
    /** What was asked, tried and found on them. `output` is a tool's. */
    merged_findings: z.array(z.object({ branch: z.string(), text: z.string(), output: z.string().optional() })),
    /** Commands that failed and have not passed since. `output` is a tool's, and so is data. */
    failures: z.array(failure),
    /** Commands that failed and were not run again, though the work has moved on. */
    earlier_failures: z.array(item),
    /** What the agent said next after a command had failed. */
    lessons: z.array(quote),
    /** The latest command that found nothing or was mistyped. */
    dead_end: quote.extend({ output: z.string().optional() }),
    last_passed: passedCheck,
    /** Other checks that passed, and that no edit has come after. */
    also_passed: z.array(quote),
    commits: z.array(quote),
    pull_requests: z.array(quote),
    /** From the top of the work tree, the latest first. */
    files_changed: z.array(z.string()),
    /** A transcript does not show what scripts changed, or what was reverted. */
    files_from: z.enum(["git", "transcript"]),
    files_deleted: z.array(z.string()),
    files_renamed: z.array(z.object({ from: z.string(), to: z.string() })),
    /** Those read lately. */
    files_in_use: z.array(z.string()),
    code: z
      .array(
        quote.extend({ path: z.string().optional(), call: z.string().optional(), source: z.enum(["written", "read"]) }),
      )
      .meta({ deprecated: true, description: "Always absent" }),
    artifacts: z.array(z.object({ artifact_id: z.string(), kind: z.string(), path: z.string() })),
    earlier_runs: z.array(quote.extend({ agent: z.string(), date: z.string(), ended: z.string() })),
    /** For each list that the budget cut short, how many of its items are missing. */
    omitted: z
      .object({
        next_actions: count,
        rules: count,
        project_notes: count,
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
  /** `partial` is a reply that was cut short; `no_result` a call that never returned. The others are calls' too. */
  status: z.enum(["partial", "failed", "no_result", "refused", "cancelled", "timed_out", "background"]).optional(),
  exit_code: z.number().optional(),
  output: z.string().optional(),
});

export type CheckpointView = z.infer<typeof checkpointView>;
export type RecentStep = z.infer<typeof recentStep>;
export type ProjectNote = z.infer<typeof projectNote>;
export type ItemView = z.infer<typeof item>;
