import { scrubberFor } from "@agent-continuity/core/erasure/fingerprint";
import { type Scrub, scrubFact } from "@agent-continuity/core/erasure/scrub";
import type { Body, Fact } from "@agent-continuity/core/events/event";
import { mapTextFields } from "@agent-continuity/core/events/text-fields";
import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import type { Session } from "@agent-continuity/core/session/session";
import { readBlob } from "../attachments/blobs.ts";
import type { Db } from "../schema.ts";
import { ofType } from "./event-rows.ts";

/** Takes out what may not be stored: text that was erased from the session before, and secrets. */
export function censor<F extends Fact>(fact: F, redactor: Redactor, scrub: Scrub | null): F {
  const redacted = (given: F) => mapTextFields(given, (value) => redactor.value(value));
  // Erased text is known as it was stored, and so may hold a marker where the new text still has the secret.
  return scrub ? scrubFact(redacted(scrubFact(fact, scrub)), scrub) : redacted(fact);
}

/** What removes a session's erased texts from new text; null when it has had no erasure. */
export async function loadScrub(db: Db, session: Session): Promise<Scrub | null> {
  if (session.erasures === 0) return null;
  const scrubbers: Scrub[] = [];
  for (const { fingerprints, key_sha256 } of await readErasures(db, session.session_id)) {
    const key = await readBlob(db, session.session_id, key_sha256);
    if (key) scrubbers.push(...fingerprints.map((fingerprint) => scrubberFor(fingerprint, key)));
  }
  return (text) => scrubbers.reduce((scrubbed, scrub) => scrub(scrubbed), text);
}

/** A session's erasures, oldest first. */
async function readErasures(db: Db, sessionId: string): Promise<Body<"erasure.applied">[]> {
  const rows = await db
    .selectFrom("events")
    .select("body")
    .where("session_id", "=", sessionId)
    .where(ofType("erasure.applied"))
    .orderBy("position")
    .execute();
  return rows.map((row) => JSON.parse(row.body));
}
