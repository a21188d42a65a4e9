// A short packet from the team's server, kept for an outage. It has what no transcript here does: colleagues' work, and
// what was stated. It lies among the briefings, which go whenever stored text is erased or deleted.
import { rmSync } from "node:fs";
import { ageMs, filesIn, readJson, writeJson } from "../../files.ts";
import { captureFolder } from "../../layout.ts";
import type { BranchRef } from "../../work/leases.ts";

const KEPT_FOR_MS = 14 * 86_400_000;

export interface KeptPacket {
  branch_id: string;
  title: string;
  text: string;
  atMs: number;
}

function fileOf(home: string, sessionId: string): string {
  return captureFolder(home, "briefings", "sessions", `${sessionId}.json`);
}

export function keepPacket(home: string, { session_id, branch_id }: BranchRef, title: string, text: string): void {
  for (const file of filesIn(captureFolder(home, "briefings", "sessions"))) {
    if (ageMs(file) > KEPT_FOR_MS) rmSync(file, { force: true });
  }
  writeJson(fileOf(home, session_id), { branch_id, title, text, atMs: Date.now() } satisfies KeptPacket);
}

export function keptPacket(home: string, sessionId: string): KeptPacket | null {
  return readJson(fileOf(home, sessionId));
}
