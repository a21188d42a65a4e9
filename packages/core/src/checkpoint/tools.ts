// Tool calls and their results. What a tool prints is data: it never becomes a request, a rule or a decision.
import type { LogEvent } from "../events/event.ts";
import type { ToolIntent } from "../events/run-bodies.ts";
import { cutText, oneLine } from "../text/cut.ts";
import { nameOf } from "./attachments.ts";
import { type Excerpt, forgetCode, heedNames, keepCode } from "./code.ts";
import { gistOfCommand } from "./command-gist.ts";
import { invocationsOf } from "./commands.ts";
import { type CommandResult, foldResult } from "./failures.ts";
import { filesNamedIn, filesWrittenBy, noteChanged, noteUsed } from "./files.ts";
import type { Checkpoint, FoldContext } from "./fold.ts";
import { editOf, editsByFile, intentOf } from "./intent.ts";
import { pushBounded, readable } from "./quote.ts";
import { noteRunChanges } from "./runs.ts";
import { addStep, callStep, describeCall } from "./steps.ts";
import { tellingLines } from "./telling-lines.ts";

/** A call whose result has not come yet. */
export interface OpenCall {
  position: number;
  callId: string | null;
  runId: string | null;
  kind: ToolIntent["kind"] | null;
  /** It only reads or searches. */
  lookup: boolean;
  /** A shell's command line, or any other call in words. */
  command: string;
  /** The file that it names, if it is one. */
  file: string | null;
  /** The files that it changes, if it succeeds. */
  changes: string[];
}

const MAX_OPEN_CALLS = 24;
const COMMAND_CHARS = 600;
const ORIGIN_CHARS = 80;
const ID_CHARS = 200;
const MAX_PATHS = 20;
const RESULT_LINES = 2;
/** An output this short is quoted whole: it is an answer, and not a listing. */
const SHORT_OUTPUT_CHARS = 200;
/** A file that turns up in an output counts for less than one that the agent named. */
const LISTED_SHARE = 0.5;

export function foldCall(state: Checkpoint, event: LogEvent<"tool.called">, { cwd, limits }: FoldContext): void {
  const intent = intentOf(event);
  const described = readable(describeCall(event, intent), cwd);
  const paths = intent && "paths" in intent ? relativePaths(intent.paths, cwd) : filesNamedIn(described);
  const call: OpenCall = {
    position: event.position,
    callId: event.call_id?.slice(0, ID_CHARS) ?? null,
    runId: event.run_id,
    kind: intent?.kind ?? null,
    lookup: intent?.kind === "read" || intent?.kind === "search",
    command: cutText(described, COMMAND_CHARS),
    file: paths.length === 1 ? (paths[0] ?? null) : null,
    changes: intent?.kind === "edit" ? paths : [],
    ...(intent?.kind === "shell" && shellCall(gistOfCommand(described, cwd))),
  };
  pushBounded(state.openCalls, call, MAX_OPEN_CALLS);
  if (call.kind !== "plan") addStep(state.steps, callStep(call), limits);

  noteUsed(state.files, paths);
  if (call.kind === "edit") foldEdit(state, call, event.input);
  else heedNames(state.code, described);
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
  const gist = gistOfOutput(output, call, failed);
  if (step) step.result = { position, failed, exitCode, output: gist, whole: gist === output };

  if (failed) state.code.excerpts = state.code.excerpts.filter((excerpt) => excerpt.position !== call.position);
  else noteChanged(state.files, call.changes, call.position);
  if (!failed && run) noteRunChanges(run, call.changes);
  if (call.kind === "edit" || (failed && !isCommand)) return;
  const listed = filesNamedIn(output).filter((path) => !path.startsWith("/"));
  noteUsed(state.files, listed, LISTED_SHARE);
  // What a build or a test prints is a log, and a short answer is in the step already. Neither makes an excerpt.
  if ((call.kind === "shell" && !call.lookup) || gist === output) heedNames(state.code, output, "read");
  else keepCode(state.code, { position, ...originOf(call.file, call), source: "read" }, output);
}

function shellCall(gist: string): Pick<OpenCall, "command" | "changes" | "lookup" | "file"> {
  const command = cutText(gist, COMMAND_CHARS);
  const changes = filesWrittenBy(command);
  const invocations = invocationsOf(command);
  const [file = null, ...otherFiles] = filesNamedIn(command);
  // With several commands in a row, there is no telling which one printed what.
  const isOneFile = otherFiles.length === 0 && invocations.every(({ decidesExit }) => decidesExit);
  const lookup = changes.length === 0 && invocations.every(({ kind }) => kind === "lookup");
  return { command, changes, lookup, file: isOneFile ? file : null };
}

function relativePaths(paths: readonly string[], cwd: string | null): string[] {
  return paths
    .slice(0, MAX_PATHS)
    .filter((path) => path !== cwd)
    .map((path) => nameOf(path, cwd));
}

function foldEdit({ code }: Checkpoint, call: OpenCall, input: unknown): void {
  const { position, changes } = call;
  const edits = editsByFile(input);
  for (const [index, edit] of edits.entries()) {
    const path = edits.length === changes.length ? (changes[index] ?? null) : null;
    const { written, removed } = editOf(edit);
    forgetCode(code, path === null ? changes : [path], removed);
    keepCode(code, { position, ...originOf(path, call), source: "written" }, written);
  }
}

function originOf(path: string | null, { command }: OpenCall): Pick<Excerpt, "path" | "call"> {
  return { path, call: path === null ? cutText(oneLine(command), ORIGIN_CHARS) : null };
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

function gistOfOutput(output: string, { kind }: OpenCall, failed: boolean): string {
  if (failed) return tellingLines(output, RESULT_LINES);
  if (/^\([\w ]{0,30}no output\)$/.test(output)) return "";
  return kind !== "edit" && kind !== "read" && output.length <= SHORT_OUTPUT_CHARS ? output : "";
}
