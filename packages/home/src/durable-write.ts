import { closeSync, fsyncSync, linkSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

export interface DurableWriteOptions {
  mode?: number;
  /** With `false`, an existing file makes the write fail with EEXIST. */
  overwrite?: boolean;
}

/** Writes a file whole or not at all, and returns once it would survive a power cut. */
export function writeDurably(file: string, content: string | Uint8Array, options: DurableWriteOptions = {}): void {
  const draft = draftPathFor(file);
  try {
    writeFileSync(draft, content, { mode: options.mode ?? 0o600, flag: "wx" });
    publishDraft(draft, file, options);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A hidden name beside `file`, for content that is not whole yet. */
export function draftPathFor(file: string): string {
  return path.join(path.dirname(file), `.${process.pid}-${Math.random().toString(36).slice(2)}.draft`);
}

export function isDraft(file: string): boolean {
  return file.endsWith(".draft");
}

/** Syncs a finished draft and gives it its real name, in one step. */
export function publishDraft(draft: string, file: string, { overwrite = true }: DurableWriteOptions = {}): void {
  syncPath(draft);
  if (overwrite) {
    renameSync(draft, file);
  } else {
    linkSync(draft, file);
    rmSync(draft);
  }
  syncPath(path.dirname(file));
}

/** Syncs a file, or a folder: a new name is durable only once its folder is. */
export function syncPath(target: string): void {
  const descriptor = openSync(target, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
