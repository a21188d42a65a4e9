// How the commands stand: what fails, what passed, and what was refused.
import type { LogEvent } from "../events/event.ts";
import { cutText, oneLine } from "../text/cut.ts";
import { covers, type Invocation, invocationsOf, type Parsed } from "./commands.ts";
import { type Item, itemOf } from "./item.ts";
import { pushBounded, type Quote, quoteOf } from "./quote.ts";
import { resultLines, tellingLines } from "./telling-lines.ts";
import { QUESTION } from "./wording.ts";

/** A command that failed and has not passed since. `position` is that of its result. */
export interface Failure extends Item {
  exitCode: number | null;
  /** The lines of its output that say what went wrong. */
  output: string;
  /** What has yet to pass. */
  open: Invocation[];
}

export interface Checks {
  failures: Failure[];
  /** The position of a failure that the agent has not yet spoken of. */
  unexplained: number | null;
  /** What the agent said next after each failure: usually its cause, and the way round it. */
  lessons: Quote[];
  /** Calls that were refused, and that have not been allowed since. */
  refused: Item[];
  /** The latest command that broke nothing and led nowhere: it found nothing, or was mistyped. */
  deadEnd: (Quote & { output: string }) | null;
  /** The latest test, build or lint that passed: how this work is verified. */
  passed: (Quote & { output: string }) | null;
  /** Other checks that passed before it, oldest first. */
  alsoPassed: Quote[];
}

export type Outcome = "passed" | "failed" | "unknown" | NonNullable<LogEvent<"tool.returned">["no_outcome"]>;

const MAX_FAILURES = 6;
const MAX_ALSO_PASSED = 4;
const MAX_LESSONS = 8;
const LESSON_CHARS = 320;
const MAX_REFUSED = 6;
/** Counted in events. */
const LAPSES_AFTER = 60;
const EXPLAINED_WITHIN = 10;
const WHOLE_COMMAND_CHARS = 220;
const COMMAND_CHARS = 240;
const BRIEF_OUTPUT_CHARS = 200;
const NOT_FOUND_EXIT = 127;

/** Where the event has no `no_outcome`, as from a script, only the output tells. */
const REFUSED = /^.{0,20}\buser (?:doesn't want|rejected|denied)|^.{0,80}rejected by (?:the )?user/i;
const MISTYPED = /(?:unknown|unrecognized|invalid) (?:option|flag|argument)|missing script/i;
/** A pipe hides a check's exit code, and then only its report tells. */
const REPORTS_FAILURE =
  /^(?:FAIL(?:ED)?\b|--- FAIL|panic:|error(?:\[\w+\])?: )|\b[1-9]\d{0,5} (?:fail(?:ed|ing)?|errors?|issues?)\b|\berror TS\d|^\S{1,200}\.go:\d+:\d+: /m;
/** Without an exit code a command may still be running, unless it has said that it passed. */
const REPORTS_PASS = /^(?:PASS|OK|ok)\b|\b(?:passed|passing)\b/m;
const FOLDER_OR_STREAM = /^cd \S+ && |(?<=^git) -C \S+| 2>&1/g;
const PURPOSE = /test|lint|build|type/;

export function outcomeOf({ exit_code, is_error, no_outcome, output }: LogEvent<"tool.returned">): Outcome {
  if (no_outcome) return no_outcome;
  if (is_error && exit_code === null && REFUSED.test(output.slice(0, BRIEF_OUTPUT_CHARS))) return "refused";
  if (is_error || (exit_code ?? 0) !== 0) return "failed";
  return exit_code === 0 || is_error === false ? "passed" : "unknown";
}

/** Where a command's exit code is missing, or may not be that of the check in it, what the check printed decides. */
export function commandOutcome(event: LogEvent<"tool.returned">, invocations: Invocation[], output: string): Outcome {
  const outcome = outcomeOf(event);
  if (outcome !== "passed" && outcome !== "unknown") return outcome;
  const exitIsHidden = outcome === "unknown" || invocations.at(-1)?.kind !== "check";
  if (exitIsHidden && reportsFailure(invocations, output)) return "failed";
  return outcome === "unknown" && REPORTS_PASS.test(output) ? "passed" : outcome;
}

function reportsFailure(invocations: Invocation[], output: string): boolean {
  return invocations.some(({ kind }) => kind === "check") && REPORTS_FAILURE.test(output);
}

/** A refusal stands until the same call goes through. The same command in another folder puts it in doubt. */
export function foldRefusal(checks: Checks, event: LogEvent<"tool.returned">, call: string): void {
  const text = cutText(oneLine(call), COMMAND_CHARS);
  const outcome = outcomeOf(event);
  if (outcome !== "cancelled") checks.refused = checks.refused.filter((each) => each.text !== text);
  const bare = (command: string): string => command.replace(FOLDER_OR_STREAM, "");
  for (const each of outcome === "passed" ? checks.refused : []) {
    if (bare(each.text) === bare(text)) each.outdatedAt ??= event.position;
  }
  if (outcome !== "refused") return;
  pushBounded(checks.refused, itemOf("refusal", event, { text, source: "observed", by: "user" }), MAX_REFUSED);
}

/** Takes in a command's result, and says whether it failed. One with no outcome changes nothing. */
export function foldResult(checks: Checks, event: LogEvent<"tool.returned">, command: string, output: string): boolean {
  const { position, exit_code: exitCode } = event;
  const invocations = invocationsOf(command);
  const outcome = commandOutcome(event, invocations, output);
  if (outcome !== "passed" && outcome !== "failed") return false;
  const ranChecks = invocations.filter(({ kind }) => kind === "check");
  if (outcome === "passed") {
    const failing = checks.failures.length;
    settle(checks, invocations, position);
    if (checks.failures.length < failing) checks.unexplained = null;
    for (const failure of checks.failures) if (isWorkedRound(failure, invocations)) failure.outdatedAt ??= position;
    if (ranChecks.length === 0) return false;
    if (checks.passed) pushBounded(checks.alsoPassed, quoteOf(checks.passed), MAX_ALSO_PASSED);
    forgetPasses(checks, ranChecks);
    checks.passed = { position, text: shortened(command, ranChecks), output: resultLines(output) };
    return false;
  }

  const blamed = reportsFailure(invocations, output)
    ? ranChecks
    : purposeOf(invocations.filter(({ decidesExit }) => decidesExit));
  const text = shortened(command, blamed);
  const neverRan = exitCode === NOT_FOUND_EXIT || MISTYPED.test(output.slice(0, 2 * BRIEF_OUTPUT_CHARS));
  const onlyLooked = blamed.every(({ kind }) => kind === "lookup");
  if (!onlyLooked) checks.unexplained = position;
  if (neverRan || onlyLooked) {
    // A look-up that printed a lot did its job, whatever its last part returned.
    if (neverRan || output.length <= BRIEF_OUTPUT_CHARS)
      checks.deadEnd = { position, text, output: tellingLines(output, 1) };
    return true;
  }
  settle(checks, invocations, position);
  forgetPasses(checks, blamed);
  const item = itemOf("failure", event, { text, source: "observed", by: "agent" });
  const open = blamed.map(({ action, targets, kind }) => ({ action, targets, kind }));
  pushBounded(
    checks.failures,
    { ...item, exitCode: exitCode || null, output: tellingLines(output), open },
    MAX_FAILURES,
  );
  return true;
}

export function noteReply(checks: Checks, { position, text }: Quote): void {
  // A lead-in teaches nothing, and a question would read as still open long after its answer.
  const teaches = !/^[^.。]*[:：]$/.test(text) && !QUESTION.test(text);
  if (checks.unexplained !== null && position - checks.unexplained <= EXPLAINED_WITHIN && teaches)
    pushBounded(checks.lessons, { position, text: cutText(oneLine(text), LESSON_CHARS) }, MAX_LESSONS);
  checks.unexplained = null;
}

export function isCheck({ open }: Failure): boolean {
  return open.some(({ kind }) => kind === "check");
}

/** Whether it passed or failed, an attempt stands in for the earlier ones that it covers. */
function settle(checks: Checks, attempt: readonly Invocation[], position: number): void {
  for (const failure of checks.failures) {
    failure.open = failure.open.filter((earlier) => !attempt.some((later) => covers(later, earlier)));
  }
  const isRecent = (quote: Quote): boolean => position - quote.position <= LAPSES_AFTER;
  checks.failures = checks.failures.filter((each) => isCheck(each) || (each.open.length > 0 && isRecent(each)));
  if (checks.deadEnd && !isRecent(checks.deadEnd)) checks.deadEnd = null;
}

function forgetPasses(checks: Checks, rerun: readonly Invocation[]): void {
  const stands = ({ text }: Quote): boolean =>
    !invocationsOf(text).some((old) => rerun.some((later) => covers(later, old) || covers(old, later)));
  checks.alsoPassed = checks.alsoPassed.filter(stands);
  if (checks.passed && !stands(checks.passed)) checks.passed = null;
}

/** A check, when another program has passed for the same purpose. Any other command, when the work has gone on. */
function isWorkedRound(failure: Failure, passed: readonly Invocation[]): boolean {
  if (!isCheck(failure)) return passed.some(({ kind }) => kind !== "lookup");
  const purpose = ({ action, targets }: Invocation): string | undefined =>
    PURPOSE.exec([action, ...targets].join(" "))?.[0];
  return failure.open.every((failed) =>
    passed.some((each) => each.kind === "check" && each.action !== failed.action && purpose(each) === purpose(failed)),
  );
}

/** The parts of a command line that are its purpose: its checks, or else whatever does more than read. */
function purposeOf(invocations: Parsed[]): Parsed[] {
  const ofKind = (kind: Invocation["kind"]): Parsed[] => invocations.filter((each) => each.kind === kind);
  return [ofKind("check"), ofKind("other")].find((some) => some.length > 0) ?? invocations;
}

/** A long command line, or one that carried a script, is given by the parts that matter. */
function shortened(command: string, parts: Parsed[]): string {
  const isLong = (command.length > WHOLE_COMMAND_CHARS || /<<|…["']/.test(command)) && parts.length > 0;
  return cutText(oneLine(isLong ? parts.map(({ text }) => text).join(" && ") : command), COMMAND_CHARS);
}
