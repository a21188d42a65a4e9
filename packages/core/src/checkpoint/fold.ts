import type { LogEvent } from "../events/event.ts";
import { cutMiddle, cutText } from "../text/cut.ts";
import { type Artifact, nameOf, withArtifact, type Work, workOf } from "./attachments.ts";
import type { Code } from "./code.ts";
import { decide, type Decision } from "./decisions.ts";
import type { Checks } from "./failures.ts";
import type { Files } from "./files.ts";
import { foldReply, foldUserMessage } from "./messages.ts";
import { closeActions, foldNote, NOTE_CHARS, type Notes, SUMMARY_CHARS } from "./notes.ts";
import { foldPlan, type PlanStep } from "./plan.ts";
import { type Quote, readable } from "./quote.ts";
import type { Requests } from "./requests.ts";
import type { Rule } from "./rules.ts";
import { finishRun, type Run, type Runs, startRun, touchRun } from "./runs.ts";
import { CHECKPOINT_STEPS, type Step, type StepLimits } from "./steps.ts";
import { foldCall, foldReturn, type OpenCall } from "./tools.ts";

/** Raised whenever the fold changes, so that stored checkpoints are made again. */
export const CHECKPOINT_VERSION = 6;

/** What a branch's events fold into. Plain JSON, of a bounded size. */
export interface Checkpoint {
  /** The last event folded. */
  position: number;
  requests: Requests;
  rules: Rule[];
  decisions: Decision[];
  plan: PlanStep[];
  notes: Notes;
  /** The latest summary that an agent wrote when it shortened its own context. */
  compaction: Quote | null;
  handoff: (Quote & { from: string; to: string | null }) | null;
  reply: Quote | null;
  checks: Checks;
  files: Files;
  code: Code;
  steps: Step[];
  openCalls: OpenCall[];
  runs: Runs;
  artifacts: Artifact[];
  work: Work | null;
}

/** What the parts of the fold know of an event beside the event itself. */
export interface FoldContext {
  run: Run | undefined;
  cwd: string | null;
  limits: StepLimits;
}

const MAX_DECISIONS_PER_NOTE = 24;

export function emptyCheckpoint(): Checkpoint {
  return {
    position: 0,
    requests: { list: [], goal: null, goalChanged: false },
    rules: [],
    decisions: [],
    plan: [],
    notes: { summary: null, nextActions: [] },
    compaction: null,
    handoff: null,
    reply: null,
    checks: { failures: [], deadEnd: null, passed: null },
    files: { changed: [], used: [] },
    code: { names: [], excerpts: [] },
    steps: [],
    openCalls: [],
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
    const run = touchRun(state.runs, event);
    foldEvent(state, event, { run, cwd: (run ?? state.runs.list.at(-1))?.cwd ?? null, limits });
    state.position = event.position;
  }
  return state;
}

function foldEvent(state: Checkpoint, event: LogEvent, context: FoldContext): void {
  switch (event.type) {
    case "message.user":
      return foldUserMessage(state, event, context);
    case "message.assistant":
      return foldReply(state, event, context);
    case "tool.called":
      return foldCall(state, event, context);
    case "tool.returned":
      return foldReturn(state, event, context);
    case "plan.updated":
      return foldPlanUpdate(state, event, context);
    case "checkpoint.noted":
      return foldCheckpointNote(state, event);
    case "run.started":
      return startRun(state.runs, event);
    case "run.finished":
      return context.run && finishRun(context.run, event);
    default:
      return foldAside(state, event, context);
  }
}

function foldPlanUpdate(state: Checkpoint, event: LogEvent<"plan.updated">, { cwd }: FoldContext): void {
  state.plan = foldPlan(state.plan, event, cwd);
  if (state.notes.nextActions.length === 0) return;
  const finished = state.plan.filter(({ status }) => status === "completed").map(({ text }) => text);
  closeActions(state.notes, finished);
}

function foldCheckpointNote(state: Checkpoint, event: LogEvent<"checkpoint.noted">): void {
  foldNote(state.notes, event);
  for (const decision of event.decisions.slice(-MAX_DECISIONS_PER_NOTE)) {
    const text = cutText(readable(decision), NOTE_CHARS);
    if (text !== "") decide(state, { position: event.position, text, by: "note" });
  }
}

function foldAside(state: Checkpoint, event: LogEvent, { cwd }: FoldContext): void {
  const quote = (text: string): Quote => ({
    position: event.position,
    text: cutMiddle(readable(text, cwd), SUMMARY_CHARS),
  });
  if (event.type === "context.compacted" && event.summary.trim() !== "") state.compaction = quote(event.summary);
  if (event.type === "artifact.added") state.artifacts = withArtifact(state.artifacts, event, cwd);
  if (event.type === "workspace.captured") state.work = workOf(event);
  if (event.type === "handoff.offered") {
    state.handoff = { ...quote(event.note ?? ""), from: nameOf(event.author), to: event.to ? nameOf(event.to) : null };
  }
}
