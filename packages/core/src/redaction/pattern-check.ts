import { ContinuityError } from "../errors.ts";
import { compilePattern } from "./user-patterns.ts";

/** Refuses a user's pattern that is not valid or matches the empty string. */
export function assertSafePattern(pattern: string): void {
  if (compilePattern(pattern).test("")) {
    throw new ContinuityError("invalid_input", `The redaction pattern ${pattern} matches the empty string.`);
  }
}
