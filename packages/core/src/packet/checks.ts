import type { Failure } from "../checkpoint/failures.ts";
import type { Checkpoint } from "../checkpoint/fold.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import type { Items } from "./parts.ts";

type CheckPart = "failures" | "dead_end" | "last_passed";

/** How the commands stand. A result from before the latest edit says so, since it may no longer hold. */
export function checksOf({ checks, files }: Checkpoint): { [P in CheckPart]: Items[P][] } {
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
    failures: checks.failures

      .map(failureOf)
      .reverse(),
    dead_end: checks.deadEnd ? [{ ...quoteOf(checks.deadEnd), ...outputOf(checks.deadEnd) }] : [],
    last_passed: checks.passed ? [{ ...quoteOf(checks.passed), ...editedSince(checks.passed) }] : [],
  };
}
