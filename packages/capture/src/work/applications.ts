// Which recorded work was last applied in, or handed over from, which work tree. The store knows neither.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";
import type { EarlierWork } from "@agent-continuity/workspace/earlier-work";
import type { WorkTree } from "@agent-continuity/home/work-tree";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { ageMs, filesIn, readJson, writeJson } from "../files.ts";

export interface Application {
  event_id: string;
  /** The position of the branch's newest record of work at that time. */
  after: number;
  atMs: number;
  root: string;
  workTreeId: string;
  git_branch: string | null;
  /** The work as it came out there, which a replay makes another than was recorded. */
  outcome?: EarlierWork | undefined;
  /** The work was handed over from this tree. */
  isHandedOver?: boolean;
}

const KEPT_FOR_MS = 90 * 86_400_000;

/** Two machines may well have a work tree at the same path. */
export function workTreeId(home: string, { gitDir }: WorkTree): string {
  const file = path.join(privateFolder(home, "work"), "machine");
  if (readIfThere(file) === undefined) {
    try {
      writeDurably(file, randomUUID(), { overwrite: false });
    } catch (error) {
      if (readIfThere(file) === undefined) throw error;
    }
  }
  return sha256Hex(`${readIfThere(file)}\n${gitDir}`).slice(0, 32);
}

export function applicationsOf(home: string, sessionId: string): Application[] {
  const files = filesIn(folderOf(home)).filter((file) => path.basename(file).startsWith(sessionId));
  return files.flatMap((file) => readJson<Application>(file) ?? []);
}

export function applicationsOfOthers(home: string, sessionId: string): Application[] {
  const files = filesIn(folderOf(home)).filter((file) => !path.basename(file).startsWith(sessionId));
  return files.flatMap((file) => readJson<Application>(file) ?? []);
}

export function noteApplication(home: string, sessionId: string, application: Application): void {
  for (const file of filesIn(folderOf(home))) if (ageMs(file) > KEPT_FOR_MS) rmSync(file, { force: true });
  const place = sha256Hex(`${application.workTreeId} ${application.git_branch}`).slice(0, 16);
  writeJson(path.join(folderOf(home), `${sessionId}-${place}.json`), application);
}

function folderOf(home: string): string {
  return path.join(home, "work", "applied");
}
