import type { Client } from "@agent-continuity/client/client";
import { fingerprintOf } from "@agent-continuity/core/erasure/fingerprint";
import { allConversations, updateConversation } from "./conversations.ts";
import { homeKey } from "./identity.ts";

export interface Erasure {
  texts?: readonly string[] | undefined;
  eventIds?: readonly string[] | undefined;
}

/** A transcript still has what was erased from its session, so its record keeps that out of any store from now on. */
export function noteErasure(home: string, sessionId: string, { texts = [], eventIds = [] }: Erasure): void {
  for (const conversation of allConversations(home, sessionId)) {
    const fingerprints = texts.map((text) => fingerprintOf(text, homeKey(home)));
    updateConversation(home, conversation, ({ erased }) => ({
      erased: {
        fingerprints: [...(erased?.fingerprints ?? []), ...fingerprints],
        event_ids: [...(erased?.event_ids ?? []), ...eventIds],
      },
    }));
  }
}

/** The same for a whole session, since its tombstone is in one store only, and is lost with that. */
export function noteRemoval({ home, store }: Client, sessionId: string): void {
  for (const conversation of allConversations(home, sessionId)) {
    const wasThere = conversation.store === store.address && conversation.link?.session_id === sessionId;
    if (wasThere) updateConversation(home, conversation, { removed: true });
  }
}
