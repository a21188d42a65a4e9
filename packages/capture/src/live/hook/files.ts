// Capture's small files come and go while other processes look at them, so a missing one is never an error.
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";

export function readIfThere(file: string): string | null {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return null;
  }
}

/** Null for a file that is missing or damaged. */
export function readJson<T>(file: string): T | null {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as T;
  } catch {
    return null;
  }
}

export function writeJson(file: string, value: unknown): void {
  privateFolder(path.dirname(file));
  writeDurably(file, JSON.stringify(value));
}

/** In order of name, without the hidden drafts of writes in progress. */
export function filesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    return names.sort().map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}

/** Infinity for a file that is missing. */
export function ageMs(file: string): number {
  return Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity);
}
