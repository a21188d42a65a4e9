import type { Problem } from "@agent-continuity/agents/settings/agent-settings";
import { isContinuityError } from "@agent-continuity/core/errors";

/** What one check saw, and what is wrong there. */
export interface Finding<T> {
  status: T;
  problems: Problem[];
}

/** `fix` stands in where the error has no hint of its own. */
export function problemFrom(error: unknown, fix: string): Problem {
  return { message: (error as Error).message, fix: (isContinuityError(error) && error.hint) || fix };
}

/** A check that fails is itself a finding: `doctor` is needed most when something is broken. */
export async function attempt<T>(check: () => Finding<T> | Promise<Finding<T>>, otherwise: T): Promise<Finding<T>> {
  try {
    return await check();
  } catch (error) {
    return { status: otherwise, problems: [problemFrom(error, "Correct that file or its permissions.")] };
  }
}
