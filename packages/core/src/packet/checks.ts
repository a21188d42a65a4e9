import type { Failure } from "../checkpoint/failures.ts";
import type { Checkpoint } from "../checkpoint/fold.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import type { Items } from "./parts.ts";

type CheckPart = "failures" | "earlier_failures" | "dead_end" | "last_passed";

/** Without those that the work has moved past: a new request, edits and a passing check all came after them. */
export function currentFailures({ checks, files, requests }: Checkpoint): Failure[] {
  const later = [checks.passed, files.changed.at(-1), requests.list.at(-1)].map((each) => each?.position ?? 0);
  return checks.failures.filter(({ position }) => position > Math.min(...later));
}

/** How the commands stand. A result from before the latest edit says so, since it may no longer hold. */
export function checksOf(checkpoint: Checkpoint): { [P in CheckPart]: Items[P][] } {
  const { checks, files } = checkpoint;
  const current = currentFailures(checkpoint);
  const editedAt = files.changed.at(-1)?.position ?? 0;
  const editedSince = ({ position }: Quote): { edited_since?: true } =>
    editedAt > position ? { edited_since: true } : {};
  const outputOf = ({ output }: { output: string }): { output?: string } => (output === "" ? {} : { output });
  const failureOf = (failure: Failure): Items["failures"] => ({
    ...quoteOf(failure),
    ...(failure.exitCode !== null && { exit_code: failure.exitCode }),
    ...outputOf(failure),
    ...editedSince(failure),
  });
  return {
    failures: current.map(failureOf).reverse(),
    earlier_failures: checks.failures
      .filter((failure) => !current.includes(failure))
      .map(quoteOf)
      .reverse(),
    dead_end: checks.deadEnd ? [{ ...quoteOf(checks.deadEnd), ...outputOf(checks.deadEnd) }] : [],
    last_passed: checks.passed ? [{ ...quoteOf(checks.passed), ...editedSince(checks.passed) }] : [],
  };
}
