import { cutText, oneLine } from "../text/cut.ts";

const LINE_CHARS = 200;
/** Where no line speaks of a fault, this many of the last ones are the best guess. */
const LAST_LINES = 3;

/** A verdict or a located fault. A test's log may be full of other errors that it provoked on purpose. */
const VERDICT =
  /\bFAIL(?:ED)?\b|Assertion|^(?:Expected|Received|E |→ )|[✗✕✖×]|● .* › |^\S{1,200}\.\w{1,4}[:(]\d+|^(?:panic|fatal|error)\b/;
const TELLING =
  /error|fail|panic|exception|fatal|assert|expected|received|undefined|cannot|can't|denied|not found|no such|timed? ?out|[✗✕✖×●]|\.\w{1,4}[:(]\d+|错误|失败|异常/i;
const NOISE =
  /^(?:at |ok\s|PASS|[✓✔]|npm (?:ERR!|error) (?:A complete|code|path)|Exit code|warning:)|\b0 (?:errors|failed)/i;
const PASSED = /^(?:ok\s|PASS|[✓✔])/;
const COUNT = /(?<![\w.])\d+ (?:pass|fail|tests?\b|errors?\b|issues?\b)|\b(?:pass|fail) \d+$|^(?:PASS|OK)$/i;

/** The few lines of a failed command's output that say what went wrong, in their order. */
export function tellingLines(output: string, max = 6): string {
  const distinct = distinctLines(output);
  const tells = (line = ""): boolean => (VERDICT.test(line) || TELLING.test(line)) && !NOISE.test(line);
  // What was logged before a test that then passed is that test's own.
  const firstVerdict = distinct.findIndex((line) => VERDICT.test(line) && tells(line));
  const start = distinct.slice(0, Math.max(firstVerdict, 0)).findLastIndex((line) => PASSED.test(line)) + 1;
  const telling = distinct.slice(start).filter((line, index, lines) => {
    const before = lines[index - 1];
    return tells(line) || (before?.endsWith(":") && tells(before) && !NOISE.test(line));
  });
  if (telling.length === 0) return distinct.slice(-Math.min(max, LAST_LINES)).join("\n");
  const verdicts = telling.filter((line) => VERDICT.test(line));
  return (telling.length > max && verdicts.length > 0 ? verdicts : telling).slice(0, max).join("\n");
}

/** The line or two in which a check that passed counts its results. */
export function resultLines(output: string): string {
  return distinctLines(output)
    .filter((line) => COUNT.test(line))
    .slice(-2)
    .join("\n");
}

function distinctLines(output: string): string[] {
  const lines = output.split("\n").map((line) => cutText(oneLine(line.slice(0, 2 * LINE_CHARS)), LINE_CHARS));
  return [...new Set(lines)].filter((line) => /[\p{L}\p{N}]/u.test(line));
}
