// Which of the files that git does not track belong to a task.
import path from "node:path";
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { entryAt, isUnder, shownName } from "./file-names.ts";
import type { Git } from "./git.ts";
import type { LocalChanges } from "./local-changes.ts";

/** A time during which an agent was at work on the task, in epoch milliseconds. */
export interface WorkingTime {
  fromMs: number;
  toMs: number;
}

export interface FileChoice {
  turns?: WorkingTime[] | undefined;
  /** Every untracked file, and not only those that were made or changed during `turns`. */
  allUntracked?: boolean | undefined;
  /** The work that this grew from. Its files stay part of the task. */
  previous?: WorkspaceState | undefined;
  /** Files or folders to take though git ignores them. A file that is itself named may be a credential too. */
  include?: string[] | undefined;
  /** Whether a file is one that our own `install` wrote, and so no part of any task. */
  isInstalled?: ((path: string) => boolean) | undefined;
}

const NAMES_PER_COMMAND = 500;

export function isDuring(turns: WorkingTime[], atMs: number): boolean {
  return turns.some(({ fromMs, toMs }) => fromMs <= atMs && atMs <= toMs);
}

/** The untracked files and nested repositories that are the task's. The others are neither read nor named. */
export async function chooseUntracked(files: Git, local: LocalChanges, choice: FileChoice): Promise<string[]> {
  const { turns = [], allUntracked, previous } = choice;
  const carried = new Set([...(previous?.changed_files ?? []), ...(previous?.withheld_files ?? [])]);
  const isTasks = (name: string) => allUntracked || carried.has(shownName(name)) || wasTouched(files.root, name, turns);
  const others = local.untracked.filter((name) => !isTasks(name));
  const chosen = [...local.untracked, ...local.repositories].filter(isTasks);
  return [...new Set([...chosen, ...(await moved(files, others, local)), ...(await ignoredButWanted(files, choice))])];
}

export function wasTouched(root: string, name: string, turns: WorkingTime[]): boolean {
  const entry = entryAt(root, name);
  // Copying and unpacking may keep the time of modification, and a later edit by hand keeps only that of birth.
  const times = entry ? [entry.mtimeMs, entry.ctimeMs, entry.birthtimeMs] : [];
  return times.some((atMs) => isDuring(turns, Math.floor(atMs)));
}

/** The same for a file that may be gone, whose removal shows only in the times of a folder above it. */
export function wasTouchedOrRemoved(root: string, name: string, turns: WorkingTime[]): boolean {
  const isFound = name === path.dirname(name) || entryAt(root, name) !== null;
  return isFound ? wasTouched(root, name, turns) : wasTouchedOrRemoved(root, path.dirname(name), turns);
}

/** Moving a folder leaves the times of its files alone, but each is then the same as a tracked file that is gone. */
async function moved(files: Git, untracked: string[], { deleted }: LocalChanges): Promise<string[]> {
  const goneNames = new Set(deleted.map((file) => path.basename(file.path)));
  const goneIds = new Set(deleted.map(({ id }) => id));
  const suspects = untracked.filter(
    (name) => goneNames.has(path.basename(name)) && !/^"|\n/.test(name) && entryAt(files.root, name)?.isFile(),
  );
  if (suspects.length === 0) return [];
  const ids = await files.lines(["hash-object", "--stdin-paths"], `${suspects.join("\n")}\n`);
  return suspects.filter((_, index) => goneIds.has(ids[index] ?? ""));
}

/** What was included by name, and files that came with the work but that this user's own settings ignore. */
async function ignoredButWanted(files: Git, { previous, include = [] }: FileChoice): Promise<string[]> {
  const named = [...include, ...(previous?.included_files ?? [])];
  const arrived = previous?.uncommitted_files ?? [];
  const found = [
    ...(await untrackedAmong(files, named, [])),
    ...(await untrackedAmong(files, arrived, ["--exclude-per-directory=.gitignore"])),
  ];
  // A recorded name stands for one file, and never for a folder that has since taken its place.
  const recorded = new Set([...named, ...arrived]);
  return found.filter((name) => recorded.has(name) || include.some((place) => isUnder(place, name)));
}

async function untrackedAmong(files: Git, names: string[], options: string[]): Promise<string[]> {
  const present = names.filter((name) => !/^(?:\/|\.\.(?:\/|$))/.test(name) && entryAt(files.root, name));
  const found = [];
  for (let start = 0; start < present.length; start += NAMES_PER_COMMAND) {
    const pathspecs = present.slice(start, start + NAMES_PER_COMMAND).map((name) => `:(top,literal)${name}`);
    found.push(...(await files.records(["ls-files", "-z", "--others", ...options, "--", ...pathspecs])));
  }
  return found;
}
