// The runs that ended while the store was away, or whose `continue` was killed before it had recorded them. They are
// recorded before anything newer, which would otherwise come first in the log, or meet their leases.
import { existsSync, rmSync } from "node:fs";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { isRunning } from "@agent-continuity/home/process-state";
import { filesIn, readJson, writeJson } from "../files.ts";
import { type Conversation, readConversation, updateConversation } from "../ingest/conversations.ts";
import { type ConversationSource, finishRun, TranscriptWatcher } from "../ingest/watcher.ts";
import { captureFolder, type ConversationName, keyOf } from "../layout.ts";
import { type BranchRef, giveUpLease } from "../work/leases.ts";

/** It holds none of the talk, which is in the transcripts. */
export interface EndedRun extends BranchRef {
  /** The address of the store. */
  store: string;
  agent: string;
  /** Oldest first. */
  sources: ConversationSource[];
  /** Left out where only the transcripts can tell. */
  ending?: Ending | undefined;
  atMs: number;
  /** The process that is recording it now. */
  pid?: number | undefined;
}

function fileOf(home: string, { atMs, session_id }: EndedRun): string {
  return captureFolder(home, "backlog", `${atMs}-${session_id}.json`);
}

export function addToBacklog(home: string, run: EndedRun): void {
  writeJson(fileOf(home, run), run);
}

export function removeFromBacklog(home: string, run: EndedRun): void {
  rmSync(fileOf(home, run), { force: true });
}

/** Oldest first. */
export function readBacklog({ home, store }: Client): EndedRun[] {
  return allRuns(home).filter((run) => run.store === store.address && !isInHand(run));
}

/** Whether a `continue` is about to record how this conversation ended, which it knows better than a hook does. */
export function isBeingEnded(home: string, conversation: ConversationName): boolean {
  return allRuns(home).some((run) => isInHand(run) && run.sources.map(keyOf).includes(keyOf(conversation)));
}

function allRuns(home: string): EndedRun[] {
  return filesIn(captureFolder(home, "backlog")).flatMap((file) => readJson<EndedRun>(file) ?? []);
}

function isInHand({ pid }: EndedRun): boolean {
  return pid !== undefined && isRunning(pid);
}

/** Fails only while the store is away. A run that it refuses is left to the next `continue`, `handoff` or `import`. */
export async function recordBacklog(client: Client): Promise<void> {
  for (const run of readBacklog(client)) {
    try {
      const conversation = await recordEndedRun(client, run);
      if (!conversation || !hasGoneOn(conversation, run)) await giveUpLease(client, run, run.agent);
    } catch (error) {
      if (!isContinuityError(error) || isAway(error)) throw error;
    }
    removeFromBacklog(client.home, run);
  }
}

/** An outage that is the store's, and not one record's. */
export function isAway(error: unknown): boolean {
  return isContinuityError(error, "unreachable", "overloaded", "rate_limited");
}

/** Records the rest of a run, and how it ended. Null if nothing of it is in the store. */
export async function recordEndedRun(client: Client, run: EndedRun): Promise<Conversation | null> {
  const sources = run.sources.filter(({ transcript }) => existsSync(transcript));
  for (const source of sources) await new TranscriptWatcher(source).record(client);
  const latest = sources.at(-1);
  const conversation = latest && readConversation(client.home, latest);
  if (!conversation?.link) return null;
  if (!run.ending || hasGoneOn(conversation, run)) return conversation;
  await finishRun(client, conversation, run.ending, `exit ${run.atMs}`);
  return updateConversation(client.home, conversation, { midTurn: false });
}

/** The user has since typed into it again. A time in the future is a wrong clock's. */
function hasGoneOn({ progress }: Conversation, { atMs }: EndedRun): boolean {
  const promptedAtMs = progress?.turns.at(-1)?.fromMs ?? 0;
  return promptedAtMs > atMs && promptedAtMs < Date.now();
}
