import { type Erasure, noteErasure } from "@agent-continuity/capture/ingest/erasures";
import { dropBriefings } from "@agent-continuity/capture/live/hook/outbox";

/** Prepared packets can quote a session, and its transcripts still hold what was erased from it. */
export function forgetLocalCopies(home: string, sessionIds: string[], erasure?: Erasure): void {
  dropBriefings(home);
  if (erasure) for (const sessionId of sessionIds) noteErasure(home, sessionId, erasure);
}
