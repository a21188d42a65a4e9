// Keeps one transcript recorded as it grows, for the hooks and for `continue` alike.
import type { Ending } from "@agent-continuity/agents/tools/stop";
import { transcriptStamp } from "@agent-continuity/agents/transcript/stamp";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { idFromHex } from "@agent-continuity/core/ids";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { type Conversation, readConversation, updateConversation } from "./conversations.ts";
import { importTranscript } from "./import-transcript.ts";
import type { Imported, RunEnding } from "./imported.ts";

export type ConversationSource = Pick<Conversation, "agent" | "conversationId" | "cwd"> & { transcript: string };

const SILENCE_POLL_MS = 2000;

export class TranscriptWatcher {
  readonly source: ConversationSource;
  #recordedStamp: string | null = null;
  #readAgainAtMs = Infinity;

  constructor({ agent, conversationId, cwd, transcript }: ConversationSource) {
    this.source = { agent, conversationId, cwd, transcript };
  }

  /** False too while the file is missing. An error that an agent has not got past in time is news as well. */
  async hasGrown(): Promise<boolean> {
    const stamp = await transcriptStamp(this.source.transcript);
    return stamp !== null && (stamp !== this.#recordedStamp || Date.now() >= this.#readAgainAtMs);
  }

  /** Records what is new, in whichever store the conversation is kept. */
  async record(client: Client): Promise<Imported | undefined> {
    if (!(await this.hasGrown())) return undefined;
    const { source } = this;
    const { conversationId, cwd: heldIn, transcript } = source;
    const stamp = await transcriptStamp(transcript);
    const endingBefore = reasonOf(readConversation(client.home, source)?.progress?.ending);
    const [imported] = await importTranscript(client, transcript, { cause: "captured", conversationId, heldIn });
    const finished = reasonOf(imported?.ending);
    // While the transcript says nothing new, an ending that a hook or an exit code gave is the last word.
    const hasMoved = imported && (imported.added > 0 || finished !== endingBefore);
    const { progress } = updateConversation(client.home, source, (known) => ({
      captured: true,
      transcript,
      finished: hasMoved ? finished : (known.finished ?? finished),
    }));
    this.#recordedStamp = stamp;
    this.#readAgainAtMs = progress?.reader?.awaitsSilence ? Date.now() + SILENCE_POLL_MS : Infinity;
    return imported;
  }
}

function reasonOf(ending: RunEnding | null | undefined): Conversation["finished"] {
  return ending ? (ending.stop_reason ?? "completed") : undefined;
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
  return updateConversation(client.home, conversation, { finished: reasonOf(ending), resetsAt: ending.resets_at });
}
