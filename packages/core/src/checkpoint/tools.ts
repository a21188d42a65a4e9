// Tool calls and their results. What a tool prints is data: it never becomes a request, a rule or a decision.
import type { LogEvent } from "../events/event.ts";
import { intentOf } from "../events/intent.ts";
import type { ToolIntent } from "../events/run-bodies.ts";
import { canonicalJson } from "../json/canonical.ts";
import { cutMiddle, cutText, oneLine } from "../text/cut.ts";
import { abridgeReply, withoutMarkup } from "./abridge.ts";
import { nameOf } from "./attachments.ts";
import { foldRefusal, foldResult, type Outcome, outcomeOf } from "./checks.ts";
import { gistOfCommand } from "./command-gist.ts";
import { covers, invocationsOf } from "./commands.ts";
import { filesWrittenBy, noteChanged, noteRead } from "./files.ts";
import type { Checkpoint, FoldContext, OpenCall } from "./checkpoint.ts";
import { foldGit } from "./git.ts";
import { questionsIn } from "./questions.ts";
import { pushBounded, readable } from "./quote.ts";
import { folderOf, noteRunChanges } from "./runs.ts";
import { addStep, type KeptStep } from "./steps.ts";
import { noteWork } from "./task.ts";
import { resultLines, tellingLines } from "./telling-lines.ts";

const MAX_OPEN_CALLS = 24;
const MAX_RETURNED_CHECKS = 6;
const COMMAND_CHARS = 1200;
const STEP_CHARS = 240;
const ID_CHARS = 200;
const MAX_PATHS = 60;
const FAILURE_LINES = 2;
/** An output this short is quoted whole: it is an answer, and not a listing. */
const SHORT_OUTPUT_CHARS = 240;
const REPORT_CHARS = 1200;
const ABSOLUTE = /^(?:[/\\~]|\w:)/;

export function foldCall(state: Checkpoint, event: LogEvent<"tool.called">, context: FoldContext): void {
  const { place, late, limits } = context;
  const intent = intentOf(event);
  const call: OpenCall = {
    position: event.position,
    callId: event.call_id?.slice(0, ID_CHARS) ?? null,
    runId: event.run_id,
    kind: intent?.kind ?? null,
    ...describe(event, intent, context),
  };
  pushBounded(state.openCalls, call, MAX_OPEN_CALLS);
  if (!late) noteWork(state.task, "call");
  if (call.kind === "plan") return;
  const does = intent === null && questionsIn(event.input) !== null ? "ask" : whatItDoes(call);
  const words = oneLine(call.kind === "shell" ? `$ ${call.command}` : call.command);
  const text = does === "ask" ? words : cutText(words, STEP_CHARS);
  const whole = (does === "lookup" || does === "other") && !/…|<</.test(text);
  const step: KeptStep = {
    position: call.position,
    place,
    role: "tool",
    text,
    whole,
    partial: false,
    does,
    result: null,
  };
  addStep(state.steps, step, limits);
}

export function foldReturn(state: Checkpoint, event: LogEvent<"tool.returned">, context: FoldContext): void {
  const { run, root, late } = context;
  const returnsAgain = event.call_id === undefined ? undefined : takeCall(state.returnedChecks, event);
  const call = takeCall(state.openCalls, event) ?? returnsAgain;
  if (!call || call.kind === "plan") return;
  const { position, exit_code: exitCode } = event;
  const output = readable(event.output, root);
  const isCommand = call.kind === "shell" || (call.kind === null && exitCode !== null);
  // A late failure of a check that was not run since still stands, and counts from its call.
  const counts = !late || (call.position === returnsAgain?.position && outcomeOf(event) === "failed");
  const placed = late ? { ...event, position: call.position } : event;
  const failed = isCommand && counts && foldResult(state.checks, placed, call.command, output);
  const outcome = failed ? "failed" : outcomeOf(event);

  const step = state.steps.findLast((each) => each.position === call.position);
  const gist = gistOfOutput(output, call, outcome);
  if (step) step.result = { position, outcome, exitCode, output: gist, whole: gist === output };
  // A second result may come when it ends.
  if (outcome === "background") state.openCalls.push(call);
  if (late) return;

  if (isCommand) noteReturnedCheck(state, call);
  foldRefusal(state.checks, event, call.command);
  const passed = outcome === "passed" || outcome === "unknown";
  if (passed && call.kind === "read") noteRead(state.files, call.paths);
  else if (passed && call.paths.length > 0) {
    noteChanged(state.files, call.paths, call.position);
    noteWork(state.task, "edit");
    if (run) noteRunChanges(run, call.paths);
  }
  if (!isCommand && call.kind !== null) return;
  const result = { position, command: call.command, output, passed };
  if (foldGit(state.git, result, isCommand ? invocationsOf(call.command) : [])) noteWork(state.task, "delivery");
}

function noteReturnedCheck(state: Checkpoint, call: OpenCall): void {
  const checksOf = ({ command }: OpenCall) => invocationsOf(command).filter(({ kind }) => kind === "check");
  const ran = checksOf(call);
  if (ran.length === 0) return;
  state.returnedChecks = state.returnedChecks.filter(
    (earlier) => !checksOf(earlier).some((old) => ran.some((later) => covers(later, old))),
  );
  pushBounded(state.returnedChecks, call, MAX_RETURNED_CHECKS);
}

function describe(
  { name, input }: LogEvent<"tool.called">,
  intent: ToolIntent | null,
  { run, root }: FoldContext,
): Pick<OpenCall, "command" | "paths"> {
  const folder = run ? folderOf(run) : "";
  const fromRoot = (paths: string[]): string[] =>
    paths
      .slice(0, MAX_PATHS)
      .filter((path) => path !== root && path !== "")
      .map((path) => nameOf(ABSOLUTE.test(path) ? path : joined(folder, path), root));
  const said = (text: string, paths: string[] = []) => ({
    command: cutText(readable(text, root), COMMAND_CHARS),
    paths,
  });
  switch (intent?.kind) {
    case "shell": {
      const command = cutMiddle(gistOfCommand(readable(intent.command, root), run?.cwd ?? null), COMMAND_CHARS);
      return { command, paths: fromRoot(filesWrittenBy(gistOfCommand(readable(intent.command), null))) };
    }
    case "read":
    case "edit":
      return said(`${intent.kind} ${fromRoot(intent.paths).join(", ")}`, fromRoot(intent.paths));
    case "search":
      return said(`search ${intent.query}`);
    case "delegate":
      return said(`delegate: ${intent.task}`);
    default: {
      const questions = questionsIn(input);
      return said(questions === null ? `${name} ${describeInput(input)}` : `ask the user: ${questions}`);
    }
  }
}

function joined(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${path}`.split("/")) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Keys are sorted, because their order does not survive storage. */
function describeInput(input: unknown): string {
  const show = (value: unknown): string => (typeof value === "string" ? value : canonicalJson(value ?? null));
  if (typeof input !== "object" || input === null || Array.isArray(input)) return show(input);
  const fields = Object.entries(input).toSorted(([one], [other]) => (one < other ? -1 : 1));
  return fields.map(([key, value]) => `${key}=${show(value)}`).join(" ");
}

function whatItDoes({ kind, command, paths }: OpenCall): KeptStep["does"] {
  if (kind === "edit" || kind === "delegate") return kind;
  const onlyReads =
    kind === "shell" && paths.length === 0 && invocationsOf(command).every((each) => each.kind === "lookup");
  return onlyReads || kind === "read" || kind === "search" ? "lookup" : "other";
}

/** By its id, or for a result without one, the run's latest call without one. */
function takeCall(calls: OpenCall[], event: LogEvent<"tool.returned">): OpenCall | undefined {
  const callId = event.call_id?.slice(0, ID_CHARS) ?? null;
  const index = calls.findLastIndex(
    (call) => call.callId === callId && (callId !== null || call.runId === event.run_id),
  );
  return index < 0 ? undefined : calls.splice(index, 1)[0];
}

function gistOfOutput(output: string, { kind, command }: OpenCall, outcome: Outcome): string {
  if (outcome === "failed") return tellingLines(output, FAILURE_LINES);
  if (outcome === "refused" || outcome === "cancelled" || kind === "edit" || kind === "read") return "";
  if (kind === "delegate") return abridgeReply(withoutMarkup(output), REPORT_CHARS);
  if (output.length <= SHORT_OUTPUT_CHARS) return /^\([\w ]{0,30}no output\)$/.test(output) ? "" : output;
  return kind === "shell" && invocationsOf(command).some((each) => each.kind === "check") ? resultLines(output) : "";
}
