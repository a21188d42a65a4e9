import { ContinuityError } from "./errors.ts";

const MIB = 1024 * 1024;

export const LIMITS = {
  messageBytes: 16 * MIB,
  requestEvents: 1000,
  /** Items and members, at any depth. Once parsed, each costs many times the two bytes that it may take to send. */
  requestValues: 1_000_000,
  requestBytes: 32 * MIB,
  blobBytes: 64 * MIB,
  jsonDepth: 256,
  noteChars: 1000,
  projectNotes: 500,
  /** For each person in a project, of those that their agents made. */
  proposedNotes: 20,
  minBudgetTokens: 200,
  maxBudgetTokens: 200_000,
} as const;

export function assertSize(what: string, bytes: number, limitBytes: number): void {
  if (bytes > limitBytes) {
    throw new ContinuityError("limit_exceeded", `${what} is over the limit of ${limitBytes / MIB} MiB.`);
  }
}
