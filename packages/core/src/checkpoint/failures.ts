import { cutText, oneLine } from "../text/cut.ts";
import { covers, type Invocation, invocationsOf } from "./commands.ts";
import { pushBounded, type Quote } from "./quote.ts";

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
const COMMAND_CHARS = 240;
const LINE_CHARS = 200;
const TELLING_LINES = 6;

const TELLING =
  /error|fail|panic|exception|fatal|assert|expected|received|undefined|cannot|can't|denied|not found|no such|timed? ?out|[✗✕✖×●]|\.\w{1,4}[:(]\d+|错误|失败|异常/i;
const NOISE =
  /^(?:at |ok\s|PASS|[✓✔]|npm (?:ERR!|error) (?:A complete|code|path)|Exit code|warning:)|\b0 (?:errors|failed)/i;
/** A pipe hides a check's exit code, and then only its report tells. */
const REPORTS_FAILURE =
  /^(?:FAIL(?:ED)?\b|--- FAIL|panic:|error(?:\[\w+\])?: )|\b[1-9]\d{0,5} (?:failed|failing|errors?|issues?)\b|\berror TS\d|^\S{1,200}\.go:\d+:\d+: /m;

/** Takes in a command's result, and says whether it failed. */
export function foldResult(checks: Checks, result: CommandResult): boolean {
  const { position, command, exitCode } = result;
  const invocations = invocationsOf(command);
  const main = mainOf(invocations);
  const isCheck = main[0]?.kind === "check";
  const masked = isCheck && (invocations.at(-1)?.kind === "lookup" || result.outcome === "unknown");
  const failed = result.outcome === "failed" || (masked && REPORTS_FAILURE.test(result.output));
  if (!failed && result.outcome === "unknown") return false;

  const text = cutText(oneLine(command), COMMAND_CHARS);
  // A new failure stands in for an older attempt at the same thing, but only a pass speaks for narrower ones.
  const settles = (open: Invocation): boolean =>
    invocations.some((later) => (open.kind === "other" ? isRetry(later, open) : covers(later, open)));
  for (const failure of checks.failures) failure.open = failure.open.filter((open) => !settles(open));
  checks.failures = checks.failures.filter((failure) => failure.open.length > 0 && failure.text !== text);

  if (failed) {
    const failure = { position, text, exitCode: exitCode || null, output: tellingLines(result.output), open: main };
    // A look-up that printed a lot did its job, whatever its last part returned.
    if (isLookup(failure) && result.output.length > LINE_CHARS) return true;
    if (isLookup(failure)) checks.failures = checks.failures.filter((old) => !isLookup(old));
    pushBounded(checks.failures, failure, MAX_FAILURES);
    if (checks.passed && isCheck && mainOf(invocationsOf(checks.passed.text)).some(settles)) checks.passed = null;
  } else if (isCheck) checks.passed = { position, text };
  return failed;
}

/** A look-up that found nothing is worth knowing of, but nothing is broken. */
export function isLookup({ open }: Failure): boolean {
  return open.every(({ kind }) => kind === "lookup");
}

export function isCheck({ open }: Failure): boolean {
  return open.some(({ kind }) => kind === "check");
}

export function tellingLines(output: string, max: number = TELLING_LINES): string {
  const lines = output.split("\n").map((line) => cutText(oneLine(line.slice(0, 2 * LINE_CHARS)), LINE_CHARS));
  const distinct = [...new Set(lines)].filter((line) => /[\p{L}\p{N}]/u.test(line));
  const telling = distinct.filter((line) => TELLING.test(line) && !NOISE.test(line));
  return (telling.length > 0 ? telling.slice(0, max) : distinct.slice(-Math.min(max, 3))).join("\n");
}

/** The parts of a command line that are its purpose: its checks, or else whatever does more than read. */
function mainOf(invocations: Invocation[]): Invocation[] {
  const ofKind = (kind: Invocation["kind"]): Invocation[] => invocations.filter((each) => each.kind === kind);
  return [ofKind("check"), ofKind("other")].find((some) => some.length > 0) ?? invocations;
}

/** Other commands are usually retried with mended arguments. Only a script's name tells it from another. */
function isRetry(later: Invocation, earlier: Invocation): boolean {
  const script = ({ action, targets }: Invocation): string =>
    /^(?:node|bash|sh|ruby|tsx)$/.test(action) ? (targets[0] ?? "") : "";
  return later.action === earlier.action && script(later) === script(earlier);
}
