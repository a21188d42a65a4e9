import type { RunFact } from "@agent-continuity/core/events/event";

export type Ending = RunFact<"run.finished">;

export const COMPLETED: Ending = { type: "run.finished", status: "completed" };
export const INTERRUPTED: Ending = { type: "run.finished", status: "partial", stop_reason: "interrupted" };

const LIMIT_CODE = /(?<![\w.])429(?![\w.])|(?:usage|rate)_?limit|quota|resource_?exhausted/i;
/** A number counts only as an HTTP status, and a word only outside a name such as `rate-limit.js`. */
const LIMIT_WORDS = [
  /(?:^|\b(?:status(?: ?code)?|code|HTTP|API Error|rejected)\W{1,4})429\b(?![.:]\d)|Too Many Requests/i,
  /(?<![\w/.-])(?:usage|rate|session|weekly|\d+-hour)(?: limit(?:ed|s)?\b|_limit_(?:error|exceeded|reached))/i,
  /(?<!disk )(?:quota (?:exceeded|exhausted)|(?:exceeded|exhausted|insufficient)[\w ]{1,30}quota)|RESOURCE_EXHAUSTED/i,
  /hit your [\w ]{0,20}limit|exhausted your capacity|credit balance|out of (?:extra usage|credits)/i,
];
const CONTEXT_FULL = /prompt is too long|context[ _]?(?:window|length|overflow)|maximum context/i;
/** How a line begins when an agent, and neither its model nor a command, says why it must stop. */
const NOTICE =
  /^\W*(?:error: )?(?:API Error\b|You(?:['’]ve| have) (?:hit|exhausted|reached) your|You['’]re out of|(?:[\w-]+ ){1,3}limit reached(?! [a-z])|Credit balance is|Prompt is too long|exceeded retry limit|Quota exceeded)/i;
/** A notice may be followed by advice. */
const NOTICE_LINES = 3;
const MAX_DETAIL_LENGTH = 2000;

/** How a run ends on an error from its model's provider. `codes` is whatever else names it: a status, a kind. */
export function endingOnError(message: string, ...codes: unknown[]): Ending {
  const detail = message.slice(0, MAX_DETAIL_LENGTH);
  const code = JSON.stringify(codes);
  const ending = { type: "run.finished", detail: detail || undefined } as const;
  if (LIMIT_CODE.test(code) || LIMIT_WORDS.some((words) => words.test(detail))) {
    return { ...ending, status: "partial", stop_reason: "usage_limit" };
  }
  if (CONTEXT_FULL.test(`${detail} ${code}`)) return { ...ending, status: "partial", stop_reason: "context_full" };
  return failure(detail);
}

/** The limit that an agent's plain output ends by announcing, if any. Talk about limits announces none. */
export function announcedEnding(output: string): Ending | undefined {
  const lastLines = output.trim().split(/\s*\n/).slice(-NOTICE_LINES);
  const endings = lastLines.filter((line) => NOTICE.test(line)).map((line) => endingOnError(line.trim()));
  return endings.findLast(({ status }) => status === "partial");
}

export function failure(detail: string): Ending {
  return { type: "run.finished", status: "failed", stop_reason: "error", detail: detail || undefined };
}
