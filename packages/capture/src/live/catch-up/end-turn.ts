import { COMPLETED, type Ending, INTERRUPTED } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { isOutage } from "@agent-continuity/client/transport/failures";
import { giveUpLease } from "../../work/leases.ts";
import { isBeingEnded } from "../backlog.ts";
import { leaveReady } from "../leave-ready.ts";
import type { Note } from "../hook/inbox.ts";
import { reportProblem, resolveProblem } from "../hook/problems.ts";
import { type Conversation, readConversation, updateConversation } from "../../ingest/conversations.ts";
import { finishRun } from "../../ingest/watcher.ts";

/** How a hook's note says that the run ended. A conversation that closes in mid-turn was cut off. */
function endingOfNote(note: Note, { midTurn }: Conversation): Ending {
  if (note.moment !== "closed") return note.ending ?? COMPLETED;
  return midTurn ? INTERRUPTED : COMPLETED;
}

/** Acts on the notes that end a turn or a conversation, once its transcript has been recorded. */
export async function endTurn(client: Client, recorded: Conversation, notes: Note[]): Promise<void> {
  // In this order: the `continue` that started the agent notes its ending first, and only then leaves the backlog.
  const endings = isBeingEnded(client.home, recorded) ? [] : notes;
  let conversation = readConversation(client.home, recorded) ?? recorded;
  for (const note of endings) {
    conversation = await finishRun(client, conversation, endingOfNote(note, conversation), String(note.atMs));
  }
  const { link, agent, cwd, leased, finished } = conversation;
  if (!link) return;
  if (finished === "usage_limit") updateConversation(client.home, conversation, { newsAtMs: Date.now() });
  if (leased && (finished === "usage_limit" || notes.some(({ moment }) => moment === "closed"))) {
    await giveUpLease(client, link, agent);
    updateConversation(client.home, conversation, { leased: false });
  }
  try {
    await leaveReady(client, conversation);
    resolveProblem(client.home, cwd);
  } catch (error) {
    if (isOutage(error)) throw error;
    // Work that is too large, say, is not worth another attempt before the next turn's end.
    reportProblem(client.home, cwd, error);
  }
}
