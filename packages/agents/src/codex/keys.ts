// Old rows have no ids, so a key counts the facts of one kind within a scope: the turn, or else the thread.
import { type Recent, remember, take } from "../transcript/recent.ts";

type Counts = Record<string, number>;

export interface Keys {
  scope: string;
  counts: Counts;
  /** Kinds that came later are counted apart, so that they move no other key. */
  apart: Counts;
  /** A `session_meta` at a turn's start returns to the thread's scope, where counting starts again. */
  thread?: ThreadScope | undefined;
  otherThreads: Recent<ThreadScope>;
}

interface ThreadScope {
  visits: number;
  /** The highest count of each kind, in any visit. */
  reached: Counts;
}

export function noKeys(): Keys {
  return { scope: "", counts: {}, apart: {}, otherThreads: [] };
}

/** A count that an earlier visit reached is taken, and so gets the visit's number too. */
export function nextKey({ scope, counts, thread }: Keys, kind: string): string {
  const count = (counts[kind] = (counts[kind] ?? 0) + 1);
  if (thread && count <= (thread.reached[kind] ?? 0)) return `${scope}:${thread.visits}:${kind}:${count}`;
  if (thread) thread.reached[kind] = count;
  return `${scope}:${kind}:${count}`;
}

export function nextKeyApart(
  { scope, apart, thread }: Keys,
  kind: "usage" | "goal" | "unshown" | "quoting" | "shell",
): string {
  return `${scope}:${thread?.visits ?? 0}:${kind}:${(apart[kind] = (apart[kind] ?? 0) + 1)}`;
}

export function enterTurn(keys: Keys, id: string | undefined): void {
  if (id !== undefined && id !== keys.scope) enter(keys, id);
}

/** Call for each `session_meta`. */
export function enterThread(keys: Keys, id: string | undefined, startsFile: boolean): void {
  if (id === undefined) return;
  if (!startsFile && (id === keys.scope || Object.keys(keys.counts).length > 0)) return;
  enter(keys, id);
  const { visits = 0, reached = {} } = take(keys.otherThreads, id) ?? {};
  keys.thread = { visits: visits + 1, reached };
}

function enter(keys: Keys, scope: string): void {
  if (keys.thread) remember(keys.otherThreads, keys.scope, keys.thread, 16);
  Object.assign(keys, { scope, counts: {}, apart: {}, thread: undefined });
}
