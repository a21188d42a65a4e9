// The spool as `recover`, `doctor`, `prune` and `erase` see it. None of this needs a store.
import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { isDraft, writeDurably } from "@agent-continuity/home/durable-write";
import { readIfThere, unlessMissing } from "@agent-continuity/home/missing-file";
import { spoolFiles, openSpoolFolder, removeFile, spoolFolderPath } from "./folders.ts";
import type { Reason, SetAside } from "./pending.ts";
import { decodeLines, type Destination, encodeLine, type SpoolRecord } from "./record.ts";

export interface SpoolStatus {
  pending: number;
  set_aside: number;
  /** How many of the pending records wait for each store. */
  pending_for: Record<string, number>;
  set_aside_records: ({ file: string } & Reason)[];
}

const DAY_MS = 86_400_000;

export function wholeLines<T>(file: string): T[] {
  return decodeLines<T>(readIfThere(file) ?? "").flatMap((line) => (line.kind === "whole" ? [line.content] : []));
}

export function spoolStatus(home: string): SpoolStatus {
  const pending = spoolFiles(home, "pending");
  const pending_for: Record<string, number> = {};
  for (const file of pending) {
    for (const { destination } of wholeLines<SpoolRecord>(file)) {
      pending_for[destination.address] = (pending_for[destination.address] ?? 0) + 1;
    }
  }
  const set_aside_records = spoolFiles(home, "set-aside").map((file) => {
    const [entry] = wholeLines<SetAside>(file);
    return { file, ...(entry?.reason ?? { code: "torn", message: "The file is damaged." }) };
  });
  return { pending: pending.length, set_aside: set_aside_records.length, pending_for, set_aside_records };
}

export function destinationsIn(home: string, kind: "pending" | "set-aside"): Destination[] {
  const lines = spoolFiles(home, kind).flatMap((file) => wholeLines<SpoolRecord | SetAside>(file));
  return lines.flatMap((line) => ("reason" in line ? line.record : line)?.destination ?? []);
}

/** Puts the records that a store refused back among the pending ones, in their first order. */
export function retrySetAside(home: string): void {
  for (const file of spoolFiles(home, "set-aside")) {
    const record = wholeLines<SetAside>(file)[0]?.record;
    if (!record) continue;
    writeDurably(
      path.join(openSpoolFolder(home, "pending"), path.basename(file)),
      encodeLine({ ...record, failing_since: undefined }),
    );
    removeFile(file);
  }
}

/** Makes the records that wait for one address wait for another store instead, such as a server that has moved. */
export function readdress(home: string, from: string, destination: Destination): void {
  for (const file of spoolFiles(home, "pending")) {
    const [record, ...others] = wholeLines<SpoolRecord>(file);
    if (record?.destination.address === from && others.length === 0)
      writeDurably(file, encodeLine({ ...record, destination }));
  }
}

/**
 * Lists the files that have been dealt with, and with `apply` removes them: what was set aside more than `keepDays`
 * ago, and drafts that a killed writer left. A delivered record is removed at once, and a pending one never.
 */
export function pruneSpool(home: string, { keepDays, apply }: { keepDays: number; apply: boolean }): string[] {
  const olderThan = (days: number) => (file: string) =>
    unlessMissing(() => Date.now() - statSync(file).mtimeMs >= days * DAY_MS) ?? false;
  const files = [...spoolFiles(home, "set-aside").filter(olderThan(keepDays)), ...drafts(home).filter(olderThan(1))];
  return apply ? files.filter(removeFile) : files;
}

function drafts(home: string): string[] {
  const folders = (["pending", "replies", "set-aside"] as const).map((kind) => spoolFolderPath(home, kind));
  const files = folders
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => path.join(folder, name)));
  return files.filter(isDraft);
}
