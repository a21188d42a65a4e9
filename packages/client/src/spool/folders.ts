import { existsSync, readdirSync, unlinkSync } from "node:fs";
import path from "node:path";
import { syncPath } from "@agent-continuity/home/durable-write";
import { unlessMissing } from "@agent-continuity/home/missing-file";
import { privateFolder } from "@agent-continuity/home/paths";

export type SpoolFolder = "pending" | "replies" | "set-aside";

const SEQUENCE_DIGITS = 16;

export function spoolFolderPath(home: string, kind: SpoolFolder): string {
  return path.join(home, "spool", kind);
}

/** The folder, made durably if it is missing. */
export function openSpoolFolder(home: string, kind: SpoolFolder): string {
  const folder = spoolFolderPath(home, kind);
  if (existsSync(folder)) return folder;
  privateFolder(folder);
  for (const parent of [path.dirname(folder), home]) syncPath(parent);
  return folder;
}

/** The paths of its files, oldest first. */
export function spoolFiles(home: string, kind: SpoolFolder): string[] {
  const folder = spoolFolderPath(home, kind);
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  return names.sort().map((name) => path.join(folder, name));
}

/** A path that sorts after all that are in the folder, even if the clock has been set back. */
export function nextSpoolFile(home: string, kind: SpoolFolder): string {
  const last = Number.parseInt(path.basename(spoolFiles(home, kind).at(-1) ?? "0"), 10) || 0;
  const sequence = String(Math.max(Date.now() * 1000, last + 1)).padStart(SEQUENCE_DIGITS, "0");
  return path.join(
    openSpoolFolder(home, kind),
    `${sequence}-${process.pid}-${Math.random().toString(36).slice(2, 8)}.jsonl`,
  );
}

/** Of several processes that remove a file, exactly one gets `true`. */
export function removeFile(file: string): boolean {
  const removed = unlessMissing(() => {
    unlinkSync(file);
    return true;
  });
  return removed ?? false;
}
