import { COMPLETED, type Ending, INTERRUPTED } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { isPaused, readConsent } from "../consent.ts";
import { giveUpLease } from "../handoff/leases.ts";
import { prepareReturns } from "../handoff/way-back.ts";
import { recordWork } from "../handoff/work.ts";
import type { Note } from "../hook/notes.ts";
import { type Conversation, updateConversation } from "./conversations.ts";
import { finishRun } from "./record-conversation.ts";

/** How a hook's note says that the run ended. A conversation that closes in mid-turn was cut off. */
function endingOfNote(note: Note, { midTurn }: Conversation): Ending | undefined {
  if (note.moment !== "closed") return note.ending;
  return midTurn ? INTERRUPTED : COMPLETED;
}

/** Leaves everything ready for another agent, since this one may not get another turn. */
export async function endTurn(client: Client, recorded: Conversation, notes: Note[]): Promise<void> {
  let conversation = recorded;
  for (const note of notes) {
    const ending = endingOfNote(note, conversation);
    if (ending) conversation = await finishRun(client, conversation, ending, String(note.atMs));
  }
  const { link, agent, cwd, leased, finished } = conversation;
  if (!link) return;
  if (leased && (finished === "usage_limit" || notes.some(({ moment }) => moment === "closed"))) {
    await giveUpLease(client, link, agent);
    updateConversation(client.home, conversation, { leased: false });
  }
  try {
    if (!isPaused(readConsent(client.home))) await recordWork(client, link, cwd);
  } catch (error) {
    // The branch is someone else's now, and so is the work that it should carry.
    if (!isContinuityError(error, "lease_held", "fenced")) throw error;
  } finally {
    await prepareReturns(client, conversation);
  }
}
