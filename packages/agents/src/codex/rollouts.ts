// A rollout is named `rollout-TIME-THREAD.jsonl`. A thread may go on in further files, with another time or a suffix.
import path from "node:path";
import { pathsIn, peekRow } from "../transcript/folders.ts";
import { asRow, type Row } from "../transcript/loose-json.ts";

const ROLLOUT = /\.jsonl(?:\.zst)?$/;
const THREAD_IN_NAME = /^rollout-\d{4}(?:-\d\d){2}T\d\d(?:-\d\d){2}-([^_.]+)/;
const DAY_FOLDER = /[/\\](?:sessions[/\\]\d{4}[/\\]\d\d[/\\]\d\d|archived_sessions)$/;

export function rolloutsOf(home: string): string[] {
  const numbered = (folder: string): string[] => pathsIn(folder, /^\d+$/);
  const days = numbered(path.join(home, "sessions")).flatMap(numbered).flatMap(numbered);
  return [...days, path.join(home, "archived_sessions")].flatMap((folder) => pathsIn(folder, ROLLOUT));
}

/** All the rollouts of the Codex home that a file is in; for a file copied elsewhere, those beside it. */
export function rolloutsNear(file: string): string[] {
  const home = homeOf(file);
  return home === undefined ? pathsIn(path.dirname(file), ROLLOUT) : rolloutsOf(home);
}

/** Where `/rename` keeps the names of threads. */
export function nameIndexNear(file: string): string | undefined {
  const home = homeOf(file);
  return home === undefined ? undefined : path.join(home, "session_index.jsonl");
}

function homeOf(file: string): string | undefined {
  const folder = path.dirname(file);
  return DAY_FOLDER.test(folder) ? folder.replace(DAY_FOLDER, "") : undefined;
}

export function threadInName(file: string): string | undefined {
  return THREAD_IN_NAME.exec(path.basename(file))?.[1];
}

/** The files of the thread that `file` is named after, oldest first. One that was archived or compressed counts once. */
export function threadFiles(file: string): string[] {
  const thread = threadInName(file);
  if (thread === undefined) return [file];
  const siblings = rolloutsNear(file).filter((other) => threadInName(other) === thread);
  const byStem = new Map([...siblings.toReversed(), file].map((each) => [stemOf(each), each]));
  return [...byStem].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, each]) => each);
}

/** The file that a fork or a subagent points at: a thread's first, or a further one by its suffix. */
export function findRollout(near: string, id: string): string | undefined {
  const file = rolloutsNear(near).find((other) => stemOf(other).endsWith(id));
  return file === near ? undefined : file;
}

function stemOf(file: string): string {
  return path.basename(file).replace(ROLLOUT, "");
}

export async function metaOf(file: string): Promise<Row> {
  const first = await peekRow(file, () => true);
  return first?.type === "session_meta" ? asRow(first.payload) : {};
}
