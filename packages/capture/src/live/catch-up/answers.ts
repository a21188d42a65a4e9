import { existsSync } from "node:fs";
import type { Moment } from "@agent-continuity/agents/hook-payload";
import type { Client } from "@agent-continuity/client/client";
import { type Conversation, updateConversation } from "../../ingest/conversations.ts";
import type { Inbox, Note } from "../hook/inbox.ts";
import { briefingWaitMs, rememberSilence } from "../hook/outbox.ts";
import { welcomeBack } from "../missed-work.ts";
import { briefAfterCompaction, briefAtStart } from "./briefing-texts.ts";

/** The moments at which a hook may be waiting for a briefing. */
export const ANSWERS: Partial<Record<Moment, (client: Client, conversation: Conversation) => Promise<void>>> = {
  started: briefAtStart,
  compacted: briefAfterCompaction,
  prompted: welcomeBack,
};

/** Of a hook's wait, the share that a store gets to show that it is there. */
const STORE_SHARE = 0.4;
/** After this long the agent has moved on, and an answer would only confuse it. */
const ANSWERABLE_MS = 60_000;

/** A prompt from before the user left the conversation is no return to it, however late its note is read. */
export function isAnswerable({ atMs }: Note, { leftAtMs = 0 }: Conversation): boolean {
  return atMs > leftAtMs && Date.now() - atMs < ANSWERABLE_MS;
}

/** Lets the hooks that asked up to `atMs` go on: their briefing is posted, or there will be none in time. */
export function markAnswered(inbox: Inbox, conversation: Conversation, atMs: number): void {
  try {
    // A home folder that was removed must stay so.
    if (!existsSync(inbox.folder)) return;
    updateConversation(inbox.home, conversation, ({ answeredAtMs = 0 }) => ({
      answeredAtMs: Math.max(answeredAtMs, atMs),
    }));
  } catch {
    // Their wait ends by itself.
  }
}

/** Fails if the store is down or starting. If it only keeps silent, the hook that waits is told to go on without it. */
export async function reachStore(client: Client, inbox: Inbox, conversation: Conversation): Promise<void> {
  const impatience = setTimeout(() => {
    rememberSilence(inbox, true);
    markAnswered(inbox, conversation, Date.now());
  }, briefingWaitMs() * STORE_SHARE);
  await client.whoami().finally(() => clearTimeout(impatience));
  rememberSilence(inbox, false);
}
