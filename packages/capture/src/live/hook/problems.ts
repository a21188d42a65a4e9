// A hook never fails, and the catch-up process has no terminal. What goes wrong is kept here, for `doctor`.
import { rmSync } from "node:fs";
import { isContinuityError } from "@agent-continuity/core/errors";
import { readJson, writeJson } from "../../files.ts";
import { captureFolder } from "../../layout.ts";

export interface Problem {
  at: string;
  message: string;
  hint: string | null;
  /** What has to work again for the problem to be over. */
  subject: string;
}

function problemFile(home: string): string {
  return captureFolder(home, "problem.json");
}

export function reportProblem(home: string, subject: string, error: unknown): Problem {
  const problem = {
    at: new Date().toISOString(),
    message: error instanceof Error ? error.message : String(error),
    hint: isContinuityError(error) ? error.hint : null,
    subject,
  };
  try {
    writeJson(problemFile(home), problem);
  } catch {
    // The problem may well be that the home folder cannot be written.
  }
  return problem;
}

export function lastProblem(home: string): Problem | null {
  return readJson<Problem>(problemFile(home));
}

export function resolveProblem(home: string, ...subjects: string[]): void {
  if (subjects.includes(lastProblem(home)?.subject ?? "")) rmSync(problemFile(home), { force: true });
}
