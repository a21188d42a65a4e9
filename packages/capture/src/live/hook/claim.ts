// One catch-up process works on a lane: the one whose id is in the lane's claim file. Should two ever start, the one
// that the file does not name ends by itself, and until then they only do the same idempotent work twice.
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { isRunning } from "@agent-continuity/home/process-state";
import { ageMs, makeIfAbsent, readIfThere } from "../../files.ts";
import type { Lane } from "./inbox.ts";

/** An id alone is not enough, since the system hands ids out again. */
const STALE_AFTER_MS = 30_000;
const UNFINISHED_FOR_MS = 2000;

function claimFile(lane: Lane): string {
  return path.join(lane.folder, "catch-up.pid");
}

/** Null when the file is missing, and 0 while it is being written. */
export function claimant(lane: Lane): number | null {
  const text = readIfThere(claimFile(lane));
  return text === null ? null : Number(text);
}

export function isClaimed(lane: Lane): boolean {
  const pid = claimant(lane);
  if (pid === null) return false;
  const age = ageMs(claimFile(lane));
  return pid > 0 ? age < STALE_AFTER_MS && isRunning(pid) : age < UNFINISHED_FOR_MS;
}

/** Claims the lane for this process, unless a live one has it. */
export function claim(lane: Lane): boolean {
  if (isClaimed(lane)) return false;
  if (claimant(lane) !== null) releaseClaim(lane);
  return makeIfAbsent(claimFile(lane), String(process.pid));
}

export function passClaim(lane: Lane, pid: number): void {
  writeFileSync(claimFile(lane), String(pid));
}

export function renewClaim(lane: Lane): void {
  const now = new Date();
  utimesSync(claimFile(lane), now, now);
}

export function releaseClaim(lane: Lane): void {
  rmSync(claimFile(lane), { force: true });
}
