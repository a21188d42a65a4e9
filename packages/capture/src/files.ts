// Capture's small files come and go while other processes look at them, so a missing one is never an error.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";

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

/** Blocks the process, which only a hook and the holder of a brief lock may do. */
export function block(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** A lock is held for one read and one write. One that is older than this was left by a process that died. */
const ABANDONED_LOCK_MS = 5000;

/** Runs `work` as the only writer of `file`, among all processes. */
export function asOnlyWriter<T>(file: string, work: () => T): T {
  const lock = path.join(privateFolder(path.dirname(file)), `.${path.basename(file)}.lock`);
  while (!makeIfAbsent(lock)) {
    const age = ageMs(lock);
    if (age > ABANDONED_LOCK_MS && age < Infinity) rmSync(lock, { force: true });
    else block(2);
  }
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** Of several processes that try at once, one gets true. */
export function makeIfAbsent(file: string, content = ""): boolean {
  try {
    writeFileSync(file, content, { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
