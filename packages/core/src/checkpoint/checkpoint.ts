import type { ToolIntent } from "../events/run-bodies.ts";
import type { Artifact } from "./attachments.ts";
import type { Checks } from "./checks.ts";
import type { Decision } from "./decisions.ts";
import type { Files } from "./files.ts";
import type { Git } from "./git.ts";
import type { Item } from "./item.ts";
import type { Merge } from "./merges.ts";
import type { Plan } from "./plan.ts";
import type { Placed, Quote } from "./quote.ts";
import type { Rules } from "./rules.ts";
import type { Run, Runs } from "./runs.ts";
import type { KeptStep, StepLimits } from "./steps.ts";
import type { Task } from "./task.ts";
import type { Work } from "./work.ts";

/** What a branch's events fold into. Plain JSON, of a bounded size. */
export interface Checkpoint extends Rules {
  /** The last event folded. */
  position: number;
  /** The last event that was stored late, since the next one may follow it. */
  lastLate: { position: number; place: number } | null;
  task: Task;
  /** A message that came before any request or call. */
  opening: Quote | null;
  /** The latest plan that the user approved. */
  approved: Placed | null;
  decisions: Decision[];
  merges: Merge[];
  plan: Plan;
  /** What was stated with `checkpoint`. */
  notes: { goal: Item | null; summary: Quote | null; nextActions: Item[] };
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

/** A call whose result has not come yet. */
export interface OpenCall {
  position: number;
  callId: string | null;
  runId: string | null;
  kind: ToolIntent["kind"] | null;
  /** A shell's command line, or any other call in words. */
  command: string;
  /** The files that it reads, or else changes if it succeeds. */
  paths: string[];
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
