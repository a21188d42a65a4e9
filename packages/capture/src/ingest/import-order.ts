// Imports many transcripts, a few at once, so that one is being read while the store commits another.
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import { conversationsIn, withTranscript } from "@agent-continuity/agents/transcript/open";
import { isContinuityError } from "@agent-continuity/core/errors";
import { keyOf } from "../layout.ts";
import { readConversation } from "./conversations.ts";
import { readOpening } from "./opening.ts";

const AT_ONCE = 3;

/**
 * Sorts transcripts into the tasks that they belong to, and keeps their order within each: a fork, or a conversation
 * that carried a task on, must come after the one that began it. The task of the last transcript comes last.
 */
export async function byTask<Ref extends TranscriptRef>(home: string, refs: Ref[]): Promise<Ref[][]> {
  const taskOfKey = new Map<string, Ref[]>();
  const tasks = new Set<Ref[]>();
  for (const ref of refs) {
    const keys = await taskKeys(home, ref);
    if (!keys) return [refs];
    const task = keys.map((key) => taskOfKey.get(key)).find(Boolean) ?? [];
    task.push(ref);
    for (const key of keys) taskOfKey.set(key, task);
    tasks.delete(task);
    tasks.add(task);
  }
  return [...tasks];
}

/** The sessions and the record that it may write to. Undefined for a subagent or a whole database, which may write to any. */
async function taskKeys(home: string, ref: TranscriptRef): Promise<string[] | undefined> {
  try {
    const [only, ...others] = await conversationsIn(ref.file, ref.conversationId);
    if (others.length > 0) return undefined;
    const opening = await withTranscript({ ...ref, ...only }, (transcript) => readOpening(home, transcript));
    if (!opening) return [];
    const { name, heading, first, ownSessionId, formerSessionIds } = opening;
    if (heading.parentId !== undefined) return undefined;
    const bound = readConversation(home, name)?.boundTo ?? ("origin" in first ? first.origin : undefined);
    return [bound?.session_id ?? ownSessionId, ownSessionId, ...formerSessionIds, keyOf(name)];
  } catch (error) {
    // Its import says what is wrong with it.
    if (isContinuityError(error)) return [];
    throw error;
  }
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
