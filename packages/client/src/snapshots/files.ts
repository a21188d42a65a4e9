import { readFileSync, statSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSnapshotSize, type Snapshot } from "@agent-continuity/snapshot/document";
import { Individual } from "@agent-continuity/snapshot/individual";
import type { Profile } from "@agent-continuity/snapshot/profile";
import { writeNewFile } from "./new-file.ts";

/** Saves whole or not at all, never over another file, and returns the SHA-256 to keep once the file is synced. */
export function saveToFile(file: string, snapshot: Snapshot): string {
  writeNewFile(file, snapshot.bytes);
  return snapshot.sha256;
}

export function loadFromFile<State extends object>(
  profile: Profile<State>,
  file: string,
  sha256: string,
): Individual<State> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new ContinuityError("not_found", `There is no snapshot file at ${file}.`);
  assertSnapshotSize(stats.size);
  return Individual.restore(profile, readFileSync(file), sha256);
}
