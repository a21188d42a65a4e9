import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import { openerOf } from "../checkpoint/task.ts";
import { pathsIn } from "../notes/choose.ts";
import type { Lists } from "./entries.ts";

type FileParts = "files_changed" | "files_from" | "files_deleted" | "files_renamed" | "files_in_use" | "omitted";

/** Git's list where work was recorded, after the files that the agent has edited since. */
export function filesOf({ files, work }: Checkpoint, since: number): Lists<FileParts> {
  const recorded = work?.changes && work.position > since ? work.changes : { list: [], count: 0 };
  const recordedAt = work?.changes ? work.position : 0;
  const isNew = (position: number): boolean => position > Math.max(since, recordedAt);
  const forgotten = files.forgotten.filter(([, position]) => isNew(position)).length + (isNew(1) ? files.earlier : 0);
  const edited = files.changed.filter(({ position }) => isNew(position)).map(({ path }) => path);
  const changed = new Set([...edited.toReversed(), ...recorded.list.map(({ path }) => path)]);
  const untouched = recorded.list.filter(({ path }) => !edited.includes(path));
  return {
    files_changed: [...changed],
    files_from: [recordedAt > 0 && edited.length === 0 && work?.unrecorded === null ? "git" : "transcript"],
    files_deleted: untouched.filter(({ deleted }) => deleted).map(({ path }) => path),
    files_renamed: recorded.list.flatMap(({ from, path }) => (from === null ? [] : { from, to: path })),
    files_in_use: files.read.filter((path) => !changed.has(path)).reverse(),
    omitted: [{ files_changed: recorded.count - recorded.list.length + forgotten }],
  };
}

/** The files that the task has changed or read, and those that its goal and latest request name. */
export function filesInHand(checkpoint: Checkpoint): string[] {
  const { files_changed, files_in_use } = filesOf(checkpoint, 0);
  const { notes, task } = checkpoint;
  const asked = [notes.goal, openerOf(task), task.requests.at(-1)].flatMap((said) => pathsIn(said?.text ?? ""));
  return [...files_changed, ...files_in_use, ...asked];
}
