// Tool calls and their results. What a tool prints is data: it never becomes a request, a rule or a decision.
import type { LogEvent } from "../events/event.ts";
import type { ToolIntent } from "../events/run-bodies.ts";
import { cutText } from "../text/cut.ts";
import { nameOf } from "./attachments.ts";
import { heedNames, keepCode } from "./code.ts";
import { type CommandResult, foldResult, tellingLines } from "./failures.ts";
import { filesNamedIn, filesWrittenBy, noteChanged, noteMentioned, noteRead } from "./files.ts";
import type { Checkpoint, FoldContext } from "./fold.ts";
import { intentOf, writtenBy } from "./intent.ts";
import { pushBounded, readable } from "./quote.ts";
import { noteRunChanges } from "./runs.ts";
import { addStep, callStep } from "./steps.ts";

/** A call whose result has not come yet. */
export interface OpenCall {
  position: number;
  callId: string | null;
  runId: string | null;
  kind: ToolIntent["kind"] | null;
  /** A shell's command line, or any other call in words. */
  command: string;
  /** The files that it reads or, if it succeeds, changes. */
  reads: string[];
  changes: string[];
}

const MAX_OPEN_CALLS = 16;
const COMMAND_CHARS = 600;
const ID_CHARS = 200;
const MAX_PATHS = 20;
const RESULT_LINES = 2;
/** An output this short is quoted whole: it is an answer, and not a listing. */
const SHORT_OUTPUT_CHARS = 200;

export function foldCall(state: Checkpoint, event: LogEvent<"tool.called">, { cwd, limits }: FoldContext): void {
  const { position } = event;
  const intent = intentOf(event);
  const step = callStep(event, intent, cwd);
  if (intent?.kind !== "plan") addStep(state.steps, step, limits);

  const command = intent?.kind === "shell" ? readable(intent.command, cwd) : step.text;
  const paths = intent && "paths" in intent ? intent.paths.slice(0, MAX_PATHS).map((path) => nameOf(path, cwd)) : [];
  const call: OpenCall = {
    position,
    callId: event.call_id?.slice(0, ID_CHARS) ?? null,
    runId: event.run_id,
    kind: intent?.kind ?? null,
    command: cutText(command, COMMAND_CHARS),
    reads: intent?.kind === "read" ? paths : [],
    changes: intent?.kind === "edit" ? paths : [],
  };
  if (intent?.kind === "shell") {
    call.changes = filesWrittenBy(command).slice(0, MAX_PATHS);
    call.reads = filesNamedIn(command).slice(0, MAX_PATHS);
  }
  pushBounded(state.openCalls, call, MAX_OPEN_CALLS);

  if (intent?.kind === "edit") {
    const written = readable(writtenBy(event.input));
    heedNames(state.code, written);
    keepCode(state.code, { position, path: paths[0] ?? null, source: "written" }, written);
  } else heedNames(state.code, command);
}

export function foldReturn(state: Checkpoint, event: LogEvent<"tool.returned">, { run, cwd }: FoldContext): void {
  const call = takeCall(state.openCalls, event);
  if (!call || call.kind === "plan") return;
  const { position, exit_code: exitCode } = event;
  const output = readable(event.output, cwd);
  const outcome = outcomeOf(event);
  const isCommand = call.kind === "shell" || (call.kind === null && exitCode !== null);
  const failed = isCommand
    ? foldResult(state.checks, { position, command: call.command, output, exitCode, outcome })
    : outcome === "failed";

  const step = state.steps.findLast((each) => each.position === call.position);
  const gist = gistOf(output, call, failed);
  if (step) step.result = { position, failed, exitCode, output: gist, whole: gist === output };
  if (failed && !isCommand) {
    state.code.passages = state.code.passages.filter((passage) => passage.position !== call.position);
    return;
  }

  if (call.kind === "read") noteRead(state.files, call.reads, call.position);
  else noteMentioned(state.files, call.reads, call.position);
  if (!failed) noteChanged(state.files, call.changes, call.position);
  if (!failed && run) noteRunChanges(run, call.changes);
  if (call.kind === "edit") return;
  const path = call.reads.length === 1 ? (call.reads[0] ?? null) : null;
  keepCode(state.code, { position, path, source: "read" }, output);
}

/** By its id, or for a result without one, the run's latest call without one. */
function takeCall(calls: OpenCall[], event: LogEvent<"tool.returned">): OpenCall | undefined {
  const callId = event.call_id?.slice(0, ID_CHARS) ?? null;
  const index = calls.findLastIndex(
    (call) => call.callId === callId && (callId !== null || call.runId === event.run_id),
  );
  return index < 0 ? undefined : calls.splice(index, 1)[0];
}

function outcomeOf({ exit_code, is_error }: LogEvent<"tool.returned">): CommandResult["outcome"] {
  if (is_error || (exit_code ?? 0) !== 0) return "failed";
  return exit_code === 0 || is_error === false ? "passed" : "unknown";
}

function gistOf(output: string, { kind }: OpenCall, failed: boolean): string {
  if (failed) return tellingLines(output, RESULT_LINES);
  return kind !== "edit" && kind !== "read" && output.length <= SHORT_OUTPUT_CHARS ? output : "";
}
