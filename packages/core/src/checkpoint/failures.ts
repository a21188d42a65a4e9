import { cutText, oneLine } from "../text/cut.ts";
import { covers, type Invocation, invocationsOf, type Parsed } from "./commands.ts";
import { pushBounded, type Quote } from "./quote.ts";
import { tellingLines } from "./telling-lines.ts";

/** A command that failed and has not passed since. `position` is that of its result. */
export interface Failure extends Quote {
  exitCode: number | null;
  /** The lines of its output that say what went wrong. */
  output: string;
  /** What has yet to pass. */
  open: Invocation[];
}

export interface Checks {
  failures: Failure[];
  /** The latest command that broke nothing and led nowhere: it found nothing, was mistyped, or was refused. */
  deadEnd: (Quote & { output: string }) | null;
  /** The latest test, build or lint that passed: how this work is verified. */
  passed: Quote | null;
}

export interface CommandResult {
  position: number;
  command: string;
  output: string;
  exitCode: number | null;
  outcome: "passed" | "failed" | "unknown";
}

const MAX_FAILURES = 6;
/** Counted in events. */
const WORKED_AROUND_AFTER = 60;
const WHOLE_COMMAND_CHARS = 100;
const COMMAND_CHARS = 240;
const BRIEF_OUTPUT_CHARS = 200;

/** That one of these missed a path is not worth a line. */
const GLANCE = /^(?:cd|ls|cat|head|tail|echo)$/;
const NEVER_RAN =
  /(?:unknown|unrecognized|invalid) (?:option|flag|argument)|\buser (?:doesn't want|rejected|denied)|rejected by (?:the )?user/i;
/** A pipe hides a check's exit code, and then only its report tells. */
const REPORTS_FAILURE =
  /^(?:FAIL(?:ED)?\b|--- FAIL|panic:|error(?:\[\w+\])?: )|\b[1-9]\d{0,5} (?:failed|failing|errors?|issues?)\b|\berror TS\d|^\S{1,200}\.go:\d+:\d+: /m;
/** Without an exit code a command may still be running, unless it has said that it passed. */
const REPORTS_PASS = /^(?:PASS|OK|ok)\b|\b(?:passed|passing)\b/m;

/** Takes in a command's result, and says whether it failed. */
export function foldResult(checks: Checks, result: CommandResult): boolean {
  const { position, command, output, outcome } = result;
  const invocations = invocationsOf(command);
  const ranChecks = invocations.filter(({ kind }) => kind === "check");
  const reportsFailure = ranChecks.length > 0 && REPORTS_FAILURE.test(output);
  const exitIsHidden = outcome === "unknown" || invocations.at(-1)?.kind !== "check";
  const failed = outcome === "failed" || (reportsFailure && exitIsHidden);
  if (!failed) {
    if (outcome === "unknown" && !REPORTS_PASS.test(output)) return false;
    settle(checks, invocations, position);
    if (ranChecks.length > 0) checks.passed = { position, text: shortened(command, ranChecks) };
    return false;
  }

  const blamed = reportsFailure ? ranChecks : purposeOf(invocations.filter(({ decidesExit }) => decidesExit));
  const failure = { position, text: shortened(command, blamed), output: tellingLines(output) };
  const neverRan = NEVER_RAN.test(output.slice(0, 2 * BRIEF_OUTPUT_CHARS));
  if (neverRan || blamed.every(({ kind }) => kind === "lookup")) {
    // A look-up that printed a lot did its job, whatever its last part returned.
    const foundNothing = output.length <= BRIEF_OUTPUT_CHARS && blamed.some(({ action }) => !GLANCE.test(action));
    if (neverRan || foundNothing) checks.deadEnd = { ...failure, output: tellingLines(output, 1) };
    return true;
  }
  settle(checks, invocations, position);
  const passedActions = invocationsOf(checks.passed?.text ?? "").map(({ action }) => action);
  if (blamed.some(({ action }) => passedActions.includes(action))) checks.passed = null;
  const open = blamed.map(({ action, targets, kind }) => ({ action, targets, kind }));
  pushBounded(checks.failures, { ...failure, exitCode: result.exitCode || null, open }, MAX_FAILURES);
  return true;
}

/** Whether it passed or failed, an attempt stands in for the earlier ones that it covers. */
function settle(checks: Checks, attempt: readonly Invocation[], position: number): void {
  for (const failure of checks.failures) {
    failure.open = failure.open.filter((earlier) => !attempt.some((later) => covers(later, earlier)));
  }
  // A check stays broken until it passes. Any other command has long been worked around.
  checks.failures = checks.failures.filter(({ open, position: failedAt }) =>
    open.some(({ kind }) => kind === "check" || position - failedAt <= WORKED_AROUND_AFTER),
  );
  if (checks.deadEnd && position - checks.deadEnd.position > WORKED_AROUND_AFTER) checks.deadEnd = null;
}

/** The parts of a command line that are its purpose: its checks, or else whatever does more than read. */
function purposeOf(invocations: Parsed[]): Parsed[] {
  const ofKind = (kind: Invocation["kind"]): Parsed[] => invocations.filter((each) => each.kind === kind);
  return [ofKind("check"), ofKind("other")].find((some) => some.length > 0) ?? invocations;
}

/** A long command line is given by the parts that matter. */
function shortened(command: string, parts: Parsed[]): string {
  const isLong = command.length > WHOLE_COMMAND_CHARS && parts.length > 0;
  return cutText(oneLine(isLong ? parts.map(({ text }) => text).join(" && ") : command), COMMAND_CHARS);
}
