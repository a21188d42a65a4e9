import type { LogEvent } from "../events/event.ts";
import { cutMiddle } from "../text/cut.ts";
import { nameOf, withArtifact } from "./attachments.ts";
import type { Checkpoint, FoldContext } from "./checkpoint.ts";
import { itemOf } from "./item.ts";
import { withMerge } from "./merges.ts";
import { foldApproval, foldCompaction, foldReply, foldUserMessage } from "./messages.ts";
import { foldNote, SUMMARY_CHARS } from "./notes.ts";
import { foldPlan } from "./plan.ts";
import { readable } from "./quote.ts";
import { finishRun, reopenRun, startRun, touchRun } from "./runs.ts";
import { CHECKPOINT_STEPS, type StepLimits } from "./steps.ts";
import { foldCall, foldReturn } from "./tools.ts";
import { foldWork } from "./work.ts";

/** Raised whenever the fold changes, so that stored checkpoints are made again. */
export const CHECKPOINT_VERSION = 13;

const GOES_ON = new Set(["message.user", "message.assistant", "tool.called", "plan.updated", "plan.approved"]);

export function emptyCheckpoint(): Checkpoint {
  return {
    position: 0,
    lastLate: null,
    task: { requests: [], opener: null, first: null, candidate: null, progress: "none" },
    opening: null,
    approved: null,
    rules: [],
    withdrawn: [],
    decisions: [],
    merges: [],
    plan: { steps: [], movedAt: 0 },
    notes: { goal: null, summary: null, nextActions: [] },
    compaction: null,
    handoff: null,
    checks: { failures: [], unexplained: null, lessons: [], refused: [], deadEnd: null, passed: null, alsoPassed: [] },
    files: { changed: [], read: [], forgotten: [], earlier: 0 },
    git: { branch: null, commits: [], pullRequests: [] },
    steps: [],
    openCalls: [],
    returnedChecks: [],
    runs: { list: [], count: 0 },
    artifacts: [],
    work: null,
  };
}

/** The checkpoint after `events`. The one given is left as it was. */
export function foldEvents(
  checkpoint: Checkpoint,
  events: readonly LogEvent[],
  limits: StepLimits = CHECKPOINT_STEPS,
): Checkpoint {
  if (events.length === 0) return checkpoint;
  const state = structuredClone(checkpoint);
  for (const event of events) {
    state.position = event.position;
    if (event.type === "usage.reported") continue;
    const place = placeOf(state, event);
    if (place !== event.position) state.lastLate = { position: event.position, place };
    const late = place < (state.steps.at(-1)?.place ?? 0);
    const run = late ? state.runs.list.find(({ id }) => id === event.run_id) : touchRun(state.runs, event);
    foldEvent(state, event, { run, root: (run ?? state.runs.list.at(-1))?.root ?? null, place, late, limits });
    // A result can trail the end of its turn, and so is no sign that the run goes on.
    if (run && place === event.position && GOES_ON.has(event.type)) reopenRun(run);
  }
  return state;
}

function placeOf({ lastLate, steps }: Checkpoint, event: LogEvent): number {
  const follows = "follows" in event ? event.follows : undefined;
  if (follows === undefined) return event.position;
  const before = follows === lastLate?.position ? lastLate : steps.find(({ position }) => position === follows);
  return Math.floor(before?.place ?? follows) + 0.5;
}

function foldEvent(state: Checkpoint, event: LogEvent, context: FoldContext): void {
  switch (event.type) {
    case "message.user":
      return foldUserMessage(state, event, context);
    case "plan.approved":
      return foldApproval(state, event, context);
    case "message.assistant":
      return foldReply(state, event, context);
    case "context.compacted":
      return foldCompaction(state, event, context);
    case "tool.called":
      return foldCall(state, event, context);
    case "tool.returned":
      return foldReturn(state, event, context);
    case "checkpoint.noted":
      return foldNote(state, event);
    case "run.finished":
      return context.run && finishRun(context.run, event);
    default:
      return foldAside(state, event, context);
  }
}

function foldAside(state: Checkpoint, event: LogEvent, { root, place }: FoldContext): void {
  if (event.type === "run.started") startRun(state.runs, event);
  if (event.type === "plan.updated") state.plan = foldPlan(state.plan, event, place, root);
  if (event.type === "branch.merged") state.merges = withMerge(state.merges, event);
  if (event.type === "artifact.added") state.artifacts = withArtifact(state.artifacts, event, root);
  if (event.type === "workspace.captured") {
    const edited = state.files.changed.map(({ path }) => path);
    state.work = foldWork(state.work, event, edited);
  }
  const isFresh =
    event.type === "run.started" || (event.type === "workspace.captured" && state.work?.position === event.position);
  if (isFresh && event.git_branch) state.git.branch = nameOf(event.git_branch);
  if (event.type === "handoff.answered" && event.answer !== "accepted") state.handoff = null;
  if (event.type === "handoff.offered") {
    const text = cutMiddle(readable(event.note ?? "", root), SUMMARY_CHARS);
    state.handoff = {
      ...itemOf("handoff", event, { text, source: "stated", by: "user" }),
      from: nameOf(event.author),
      to: event.to ? nameOf(event.to) : null,
    };
  }
}
