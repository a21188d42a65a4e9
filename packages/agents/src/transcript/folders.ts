// Looking through an agent's folders. What is missing or unreadable there holds no transcripts.
import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { isContinuityError } from "@agent-continuity/core/errors";
import { fileSource } from "./file/file-source.ts";
import { TextBytes } from "./file/text-bytes.ts";
import type { TranscriptSearch } from "./format.ts";
import type { Row } from "./loose-json.ts";
import { noFlaws } from "./row-source.ts";

const MAX_PEEKED_ROWS = 200;

export function userHome(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** The paths of what a folder holds, in the order of their names. */
export function pathsIn(folder: string, name: RegExp = /./): string[] {
  try {
    const names = readdirSync(folder).filter((entry) => name.test(entry));
    return names.sort().map((entry) => path.join(folder, entry));
  } catch {
    return [];
  }
}

/** When a file last changed, unless the search passes over it. */
export function changedAt(file: string, { since = 0, except }: TranscriptSearch): number | undefined {
  if (except?.has(file)) return undefined;
  const changed = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  return changed !== undefined && changed >= since ? changed : undefined;
}

export function isWanted(cwd: string | undefined, { folders }: TranscriptSearch): boolean {
  if (folders === undefined) return true;
  return folders.some((folder) => `${cwd}${path.sep}`.startsWith(path.join(folder, path.sep)));
}

/** The first row near a file's start that passes a test. */
export async function peekRow(file: string, wanted: (row: Row) => boolean): Promise<Row | undefined> {
  let bytes: TextBytes | undefined;
  try {
    bytes = await TextBytes.open(file);
    let rows = 0;
    for await (const row of fileSource(bytes).rows(noFlaws())) {
      if (wanted(row)) return row;
      if ((rows += 1) > MAX_PEEKED_ROWS) break;
    }
  } catch (error) {
    if (!isContinuityError(error)) throw error;
  } finally {
    bytes?.close();
  }
  return undefined;
}
