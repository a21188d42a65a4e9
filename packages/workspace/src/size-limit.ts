import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";

interface Sized {
  name: string;
  size: number;
}

export function totalSize(items: Sized[]): number {
  return items.reduce((sum, { size }) => sum + size, 0);
}

export function assertCarriable(items: Sized[]): void {
  if (totalSize(items) <= LIMITS.blobBytes) return;
  const largest = items.reduce((one, other) => (other.size > one.size ? other : one));
  throw new ContinuityError("limit_exceeded", `The work is over the limit of ${LIMITS.blobBytes / 2 ** 20} MiB.`, {
    hint: `Its largest file is ${largest.name}. Commit and push it, add it to .gitignore, or leave it out with \`handoff --exclude\`.`,
  });
}
