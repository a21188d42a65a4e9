// The work tree, as git saw it when work was last recorded.
import type { LogEvent } from "../events/event.ts";
import { nameOf } from "./attachments.ts";

export interface Change {
  path: string;
  deleted: boolean;
  /** The name that it had before. */
  from: string | null;
}

export interface Work {
  position: number;
  headCommit: string | null;
  /** False when everything was committed and pushed. */
  toApply: boolean;
  /** Null where the record cannot tell. */
  uncommittedFiles: number | null;
  unpushedCommits: number;
  withheld: string[];
  folder: string | null;
  /** The first of the files that the task changed, and how many there are. Null where the record cannot tell. */
  changes: { list: Change[]; count: number } | null;
  /** Why a later turn's work could not be recorded. */
  unrecorded: string | null;
}

const MAX_WITHHELD = 5;
const MAX_CHANGES = 60;

/** What the first release's `install` wrote, and then recorded as work. Later records leave these out themselves. */
const INSTALLED = /^\.(?:claude|codex|gemini|opencode)\/(?:skills\/agent-continuity\/|plugins\/agent-continuity\.js$)/;
const INSTALLED_INTO =
  /^(?:\.(?:claude|gemini)\/settings\.json|\.codex\/(?:config\.toml|hooks\.json)|\.mcp\.json|opencode\.jsonc?)$/;

/** `edited` are the files that the agent edited, which are listed first. */
export function foldWork(work: Work | null, event: LogEvent<"workspace.captured">, edited: string[]): Work | null {
  if (event.stale) return work;
  const unrecorded = event.unrecorded === undefined ? null : nameOf(event.unrecorded);
  if (work && unrecorded !== null) return { ...work, unrecorded };
  const onlyUncommitted = event.unpushed_commits === 0 ? event.changed_files : undefined;
  return {
    position: event.position,
    headCommit: event.head_commit,
    toApply: event.sha256 !== null,
    uncommittedFiles: (event.uncommitted_files ?? onlyUncommitted)?.length ?? null,
    unpushedCommits: event.unpushed_commits,
    withheld: event.withheld_files.slice(0, MAX_WITHHELD).map((path) => nameOf(path)),
    folder: event.folder === undefined ? null : nameOf(event.folder),
    changes: unrecorded === null ? changesOf(event, edited) : null,
    unrecorded,
  };
}

function withoutInstalled(names: string[], edited: string[]): string[] {
  if (!names.some((name) => INSTALLED.test(name))) return names;
  return names.filter((name) => edited.includes(name) || !(INSTALLED.test(name) || INSTALLED_INTO.test(name)));
}

function changesOf({ changes, changed_files }: LogEvent<"workspace.captured">, edited: string[]): Work["changes"] {
  const names = changes ? [] : withoutInstalled(changed_files, edited);
  // `changed_files` leaves out what was pushed, so an empty one does not mean that nothing changed.
  if (!changes && names.length === 0) return null;
  const all = changes ?? names.map((path) => ({ path, kind: "modified", from: undefined }));
  const recency = new Map(edited.map((path, index) => [path, index + 1]));
  const list = all
    .toSorted((one, other) => (recency.get(other.path) ?? 0) - (recency.get(one.path) ?? 0))
    .slice(0, MAX_CHANGES)
    .map(({ path, kind, from }) => ({
      path: nameOf(path),
      deleted: kind === "deleted",
      from: from ? nameOf(from) : null,
    }));
  return { list, count: all.length };
}
