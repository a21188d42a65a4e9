import type { LogEvent } from "../events/event.ts";
import { cutMiddle } from "../text/cut.ts";
import { type Artifact, nameOf, withArtifact } from "./attachments.ts";
import type { Checks } from "./checks.ts";
import type { Files } from "./files.ts";
import type { Git } from "./git.ts";
import { type Item, itemOf, type Source } from "./item.ts";
import { foldApproval, foldCompaction, foldReply, foldUserMessage } from "./messages.ts";
import { foldNote, type Notes, SUMMARY_CHARS } from "./notes.ts";
import { foldPlan, type Plan } from "./plan.ts";
import { type Placed, type Quote, readable } from "./quote.ts";
import type { Rule } from "./rules.ts";
import { finishRun, reopenRun, type Run, type Runs, startRun, touchRun } from "./runs.ts";
import { CHECKPOINT_STEPS, type KeptStep, type StepLimits } from "./steps.ts";
import type { Task } from "./task.ts";
import { foldCall, foldReturn, type OpenCall } from "./tools.ts";
import { foldWork, type Work } from "./work.ts";

/** Raised whenever the fold changes, so that stored checkpoints are made again. */
export const CHECKPOINT_VERSION = 11;

/** What a branch's events fold into. Plain JSON, of a bounded size. */
export interface Checkpoint {
  /** The last event folded. */
  position: number;
  /** The last event that was stored late, since the next one may follow it. */
  lastLate: { position: number; place: number } | null;
  task: Task;
  /** A message that came before any request or call. */
  opening: Quote | null;
  /** The latest plan that the user approved. */
  approved: Placed | null;
  rules: Rule[];
  /** Guessed rules that were ended, each with where and how. */
  withdrawn: (Quote & { at: number; source: Source })[];
  decisions: Item[];
  plan: Plan;
  notes: Notes;
  /** The latest summary that an agent wrote when it shortened its own context. */
  compaction: Placed | null;
  handoff: (Item & { from: string; to: string | null }) | null;
  checks: Checks;
  files: Files;
  git: Git;
  steps: KeptStep[];
  openCalls: OpenCall[];
  /** The latest run of each check that has returned, since one that went to the background may return again. */
  returnedChecks: OpenCall[];
  runs: Runs;
  artifacts: Artifact[];
  work: Work | null;
}

/** What the parts of the fold know of an event beside the event itself. */
export interface FoldContext {
  run: Run | undefined;
  /** What paths are relative to. */
  root: string | null;
  place: number;
  /** It was stored after things that it really came before. */
  late: boolean;
  limits: StepLimits;
}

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
    plan: { steps: [], movedAt: 0 },
    notes: { goal: null, summary: null, nextActions: [] },
    compaction: null,
    handoff: null,
    checks: { failures: [], unexplained: null, lessons: [], refused: [], deadEnd: null, passed: null, alsoPassed: [] },
    files: { changed: [], read: [] },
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
  if (event.type === "artifact.added") state.artifacts = withArtifact(state.artifacts, event, root);
  if (event.type === "workspace.captured") {
    const edited = state.files.changed.map(({ path }) => path);
    state.work = foldWork(state.work, event, edited);
  }
  const isFresh =
    event.type === "run.started" || (event.type === "workspace.captured" && state.work?.position === event.position);
  if (isFresh && event.git_branch) state.git.branch = nameOf(event.git_branch);
  if (event.type === "handoff.offered") {
    const text = cutMiddle(readable(event.note ?? "", root), SUMMARY_CHARS);
    state.handoff = {
      ...itemOf("handoff", event, { text, source: "stated", by: "user" }),
      from: nameOf(event.author),
      to: event.to ? nameOf(event.to) : null,
    };
  }
}
