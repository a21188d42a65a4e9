import { statSync } from "node:fs";
import { findAgent } from "@agent-continuity/agents/agents";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { idFromHex } from "@agent-continuity/core/ids";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { readConsent } from "../../ingest/consent.ts";
import { importTranscript } from "../../ingest/import-transcript.ts";
import { briefAfterCompaction } from "./briefing-texts.ts";
import { type Conversation, readConversation, updateConversation } from "../../ingest/conversations.ts";

export type ConversationSource = Pick<Conversation, "agent" | "conversationId" | "cwd"> & { transcript: string };

/** Records what is new in a conversation's transcript. */
export async function recordConversation(client: Client, source: ConversationSource): Promise<Conversation> {
  const { home } = client;
  const { agent, conversationId, cwd, transcript } = source;
  const [imported] = await importTranscript(client, transcript, { cwd, conversationId, skip: pausesOf(home) });
  if (!imported?.run_id) return updateConversation(home, source, { transcript });

  const { session_id, branch_id, run_id, added, ending } = imported;
  const before = readConversation(home, source);
  const transcriptEnding = ending ? (ending.stop_reason ?? "completed") : undefined;
  // While the transcript says nothing new, an ending that a hook or an exit code gave is the last word.
  const hasMoved = added > 0 || transcriptEnding !== before?.transcriptEnding;
  const conversation = updateConversation(home, source, {
    transcript,
    link: { session_id, branch_id, run_id },
    transcriptEnding,
    finished: hasMoved ? transcriptEnding : before?.finished,
    unknown: imported.unknown + (before?.unknown ?? 0),
    damaged: imported.damaged + (before?.damaged ?? 0),
  });
  if (imported.compacted && findAgent(agent)?.hooks?.compactsSilently) await briefAfterCompaction(client, conversation);
  return conversation;
}

/**
 * Ends a conversation's run with what a hook or an exit code said, unless it has ended already. A usage limit is
 * worth saying even then. `occasion` makes a second attempt harmless.
 */
export async function finishRun(
  client: Client,
  conversation: Conversation,
  ending: Ending,
  occasion: string,
): Promise<Conversation> {
  const { link, finished } = conversation;
  const isLimit = ending.stop_reason === "usage_limit";
  if (!link || (finished && (!isLimit || finished === "usage_limit"))) return conversation;

  const { session_id, run_id } = link;
  const event_id = idFromHex("evt", sha256Hex(`${run_id} ${occasion}`));
  try {
    await client.appendEvents({ session_id, run_id, events: [{ ...ending, event_id }] });
  } catch (error) {
    // Another agent has the branch. That this one has stopped is not worth a side branch.
    if (!isContinuityError(error, "lease_held", "fenced")) throw error;
  }
  return updateConversation(client.home, conversation, { finished: ending.stop_reason ?? "completed" });
}

/** Changes whenever a transcript does, and is null until it exists. SQLite writes to a log beside its file first. */
export function transcriptStamp(transcript: string): string | null {
  const [file, log] = [transcript, `${transcript}-wal`].map((name) => statSync(name, { throwIfNoEntry: false }));
  return file ? [file.size, file.mtimeMs, log?.size, log?.mtimeMs].join() : null;
}

function pausesOf(home: string): { from: string; to: string | null }[] {
  return readConsent(home).pauses.map(({ since, until }) => ({
    from: new Date(since).toISOString(),
    to: until === undefined ? null : new Date(until).toISOString(),
  }));
}
