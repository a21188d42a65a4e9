import { existsSync, readdirSync, readFileSync, unlinkSync } from "node:fs";
import path from "node:path";
import { syncPath } from "@agent-continuity/home/durable-write";
import { unlessMissing } from "@agent-continuity/home/missing-file";
import { privateFolder } from "@agent-continuity/home/paths";

export type Shelf = "pending" | "replies" | "set-aside";

const SEQUENCE_DIGITS = 16;

export function shelfPath(home: string, shelf: Shelf): string {
  return path.join(home, "spool", shelf);
}

/** The shelf's folder, made durably if it is missing. */
export function openShelf(home: string, shelf: Shelf): string {
  const folder = shelfPath(home, shelf);
  if (existsSync(folder)) return folder;
  privateFolder(folder);
  for (const parent of [path.dirname(folder), home]) syncPath(parent);
  return folder;
}

/** The paths of a shelf's files, oldest first. */
export function filesOn(home: string, shelf: Shelf): string[] {
  const folder = shelfPath(home, shelf);
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  return names.sort().map((name) => path.join(folder, name));
}

/** A path that sorts after all that are on the shelf, even if the clock has been set back. */
export function nextFileOn(home: string, shelf: Shelf): string {
  const last = Number.parseInt(path.basename(filesOn(home, shelf).at(-1) ?? "0"), 10) || 0;
  const sequence = String(Math.max(Date.now() * 1000, last + 1)).padStart(SEQUENCE_DIGITS, "0");
  return path.join(
    openShelf(home, shelf),
    `${sequence}-${process.pid}-${Math.random().toString(36).slice(2, 8)}.jsonl`,
  );
}

export function readIfThere(file: string): string | undefined {
  return unlessMissing(() => readFileSync(file, "utf8"));
}

/** Of several processes that remove a file, exactly one gets `true`. */
export function removeFile(file: string): boolean {
  const removed = unlessMissing(() => {
    unlinkSync(file);
    return true;
  });
  return removed ?? false;
}
