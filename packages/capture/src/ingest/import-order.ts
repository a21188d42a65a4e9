// Imports many transcripts, a few at once, so that one is being read while the store commits another.
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import { conversationsIn, type OpenTranscript, withTranscript } from "@agent-continuity/agents/transcript/open";
import { isContinuityError } from "@agent-continuity/core/errors";
import { keyOf } from "../layout.ts";
import { readConversation } from "./conversations.ts";
import { readOpening } from "./opening.ts";
import { MAX_DEPTH, parentTranscript } from "./parent.ts";

const AT_ONCE = 3;

/**
 * Sorts transcripts into the tasks that they belong to, and keeps their order within each: a fork, or a conversation
 * that carried a task on, must come after the one that began it. The task of the last transcript comes last.
 */
export async function byTask<Ref extends TranscriptRef>(home: string, refs: Ref[]): Promise<Ref[][]> {
  let tasks: { keys: Set<string>; refs: Ref[] }[] = [];
  for (const ref of refs) {
    const keys = await taskKeys(home, ref, 0);
    if (!keys) return [refs];
    const related = tasks.filter((task) => keys.some((key) => task.keys.has(key)));
    tasks = tasks.filter((task) => !related.includes(task));
    tasks.push({
      keys: new Set([...related.flatMap((task) => [...task.keys]), ...keys]),
      refs: [...related.flatMap((task) => task.refs), ref],
    });
  }
  return tasks.map((task) => task.refs);
}

/** The sessions and the records that it may write to. Undefined for a whole database, which may write to any. */
async function taskKeys(home: string, ref: TranscriptRef, depth: number): Promise<string[] | undefined> {
  try {
    const [only, ...others] = await conversationsIn(ref.file, ref.conversationId);
    if (others.length > 0) return undefined;
    return (await withTranscript({ ...ref, ...only }, (transcript) => keysOf(home, transcript, depth))) ?? [];
  } catch (error) {
    // Its import says what is wrong with it.
    if (isContinuityError(error)) return [];
    throw error;
  }
}

/** A subagent writes to its parent's session, whether the parent is at hand, was imported before, or is named too. */
async function keysOf(home: string, transcript: OpenTranscript, depth: number): Promise<string[]> {
  const opening = await readOpening(home, transcript);
  if (!opening) return [];
  const { name, heading, first, ownSessionId, formerSessionIds } = opening;
  const bound = readConversation(home, name)?.boundTo ?? ("origin" in first ? first.origin : undefined);
  const own = [bound?.session_id ?? ownSessionId, ownSessionId, ...formerSessionIds, keyOf(name)];
  if (heading.parentId === undefined) return own;
  const parent = depth < MAX_DEPTH ? await parentTranscript(home, transcript, heading.parentId) : undefined;
  const inherited = parent && (await taskKeys(home, parent.ref, depth + 1));
  return [...own, keyOf({ agent: name.agent, conversationId: heading.parentId }), ...(inherited ?? [])];
}

/** Begins the tasks in order. After a failure it begins nothing more, and throws once the rest have stopped. */
export async function importTasks<Ref>(tasks: Ref[][], importOne: (ref: Ref) => Promise<void>): Promise<void> {
  const waiting = tasks.values();
  const failures: unknown[] = [];
  const work = async () => {
    for (const task of waiting) for (const ref of task) if (failures.length === 0) await importOne(ref);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, () => work().catch((error: unknown) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
}
