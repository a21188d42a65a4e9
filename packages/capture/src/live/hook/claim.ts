// One catch-up process works on an inbox: the one whose id is in the inbox's claim file. Should two ever start, the one
// that the file does not name ends by itself, and until then they only do the same idempotent work twice.
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { isRunning } from "@agent-continuity/home/process-state";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { ageMs, makeIfAbsent } from "../../files.ts";
import type { Inbox } from "./inbox.ts";

/** An id alone is not enough, since the system hands ids out again. */
const STALE_AFTER_MS = 30_000;
const UNFINISHED_FOR_MS = 2000;

function claimFile(inbox: Inbox): string {
  return path.join(inbox.folder, "catch-up.pid");
}

/** Null when the file is missing, and 0 while it is being written. */
export function claimant(inbox: Inbox): number | null {
  const text = readIfThere(claimFile(inbox));
  return text === undefined ? null : Number(text);
}

export function isClaimed(inbox: Inbox): boolean {
  const pid = claimant(inbox);
  if (pid === null) return false;
  const age = ageMs(claimFile(inbox));
  return pid > 0 ? age < STALE_AFTER_MS && isRunning(pid) : age < UNFINISHED_FOR_MS;
}

/** Claims the inbox for this process, unless a live one has it. */
export function claim(inbox: Inbox): boolean {
  if (isClaimed(inbox)) return false;
  if (claimant(inbox) !== null) releaseClaim(inbox);
  return makeIfAbsent(claimFile(inbox), String(process.pid));
}

export function passClaim(inbox: Inbox, pid: number): void {
  writeFileSync(claimFile(inbox), String(pid));
}

export function renewClaim(inbox: Inbox): void {
  const now = new Date();
  utimesSync(claimFile(inbox), now, now);
}

export function releaseClaim(inbox: Inbox): void {
  rmSync(claimFile(inbox), { force: true });
}
