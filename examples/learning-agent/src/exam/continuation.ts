import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { SnapshotReceipt } from "@agent-continuity/client/sdk";
import type { ExamStep } from "./candidate.ts";

/** Damage done on purpose after a restore, to show that the exam would notice it. */
export type Sabotage = "drop_remainders" | "reseed_generator";

/** All that the other process is told. It gets the state from the store alone. */
export interface Assignment extends SnapshotReceipt {
  home: string;
  steps: number;
  sabotage?: Sabotage;
}

export interface Continuation {
  /** The hash of the restored state, captured again before its first step. */
  restored_sha256: string;
  steps: ExamStep[];
  /** Why one more turn was refused, if it was. */
  next_turn_refused: string | null;
}

const PROGRAM = fileURLToPath(new URL("continuation.mjs", import.meta.url));

export async function continueInAnotherProcess(assignment: Assignment): Promise<Continuation> {
  const { stdout } = await promisify(execFile)(process.execPath, [PROGRAM, JSON.stringify(assignment)]);
  return JSON.parse(stdout) as Continuation;
}
