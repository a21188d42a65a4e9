import { RegExpParser } from "@eslint-community/regexpp";
import { ContinuityError } from "../errors.ts";
import { canBeEmpty, countWays, rescans } from "./backtracking.ts";
import { compilePattern, WINDOW_CHARS } from "./user-patterns.ts";

/** Enough for one open-ended repeat that can run into what follows it, as in `BEGIN.*END`, but not for two. */
const MAX_WAYS = WINDOW_CHARS * 4;

/** Refuses a user's pattern that is not valid, matches the empty string, or may backtrack badly. */
export function assertSafePattern(pattern: string): void {
  const { source, ignoreCase } = compilePattern(pattern);
  const tree = new RegExpParser().parsePattern(source, 0, source.length, { unicode: false });
  const refusal = (problem: string, hint: string): ContinuityError =>
    new ContinuityError("invalid_input", `The redaction pattern ${JSON.stringify(pattern)} ${problem}.`, { hint });

  if (canBeEmpty(tree)) throw refusal("matches the empty string", "Make it need at least one character.");
  if (countWays(tree, [], ignoreCase ? "i" : "") > MAX_WAYS) {
    throw refusal(
      "may backtrack badly",
      "Avoid back-references, and repeats that can match the same text in many ways.",
    );
  }
  if (rescans(tree)) {
    throw refusal("may backtrack badly", "Start it with fixed text, or bound its first repeat, as in {1,64}.");
  }
}
