// Makes one session of a restored history and a newer one. What was erased from either is erased from both.
import { type Scrub, scrubFact } from "@agent-continuity/core/erasure/scrub";
import type { Fact } from "@agent-continuity/core/events/event";
import type { StoredEvent } from "@agent-continuity/core/log/chain";
import { Ledger } from "@agent-continuity/core/session/ledger";
import type { Session } from "@agent-continuity/core/session/session";
import type { Caller } from "../access/caller.ts";
import { blobsOf } from "../attachments/work-objects.ts";
import { BlobSearch } from "../erasure/blob-text.ts";
import { carryOut } from "../erasure/operations.ts";
import type { ErasurePlan } from "../erasure/plan.ts";
import { censor, loadScrub } from "../log/censor.ts";
import { bodyOf } from "../log/seal.ts";
import { storedSessionEvents } from "../log/stored.ts";
import { SessionWriter } from "../log/writer.ts";
import { replaySession } from "../projections/replay.ts";
import type { Db } from "../schema.ts";
import { dropCursors } from "../search/drop.ts";
import { DATABASE_NOW, loadBranches } from "../sessions/load.ts";
import { loadPolicy } from "../settings.ts";
import { Graft } from "./graft.ts";
import type { NewerEvent, NewerHistory } from "./newer-history.ts";

export interface Restoring {
  db: Db;
  storeId: string;
  caller: Caller;
}

/** `restored` is the session as the backup has it, whose events are in the log. They keep their hashes. */
export async function mergeNewer(restoring: Restoring, restored: Session, newer: NewerHistory): Promise<void> {
  const { db, storeId, caller } = restoring;
  const { session_id } = restored;
  const { redactor } = await loadPolicy(db);
  const scrub = await loadScrub(db, restored);
  const events = await newer.events();
  const branches = await loadBranches(db, session_id);
  const stock = { db, storeId, session: restored, branches, censor: (fact: Fact) => censor(fact, redactor, scrub) };
  await new Graft(stock, newer).addAll(events);
  const session = await replaySession(db, session_id, { minEpoch: newer.session.epoch + 1 });
  await dropCursors(db, session_id);

  const plan = await planLeftovers(db, { restored, scrub }, newer, events);
  if (plan.rewrites.length + plan.blobs.length === 0) return;
  const { now } = await db.selectNoFrom(DATABASE_NOW.as("now")).executeTakeFirstOrThrow();
  const origin = {
    store_id: storeId,
    session_id,
    author_id: caller.user_id,
    epoch: session.epoch + 1,
    now: now.toISOString(),
  };
  await carryOut(
    new SessionWriter({ db, caller, origin, ledger: new Ledger(session_id, session), redactor, scrub }),
    plan,
  );
}

/** What one history still holds of that which the other erased. The newer events' bodies are clean already. */
async function planLeftovers(
  db: Db,
  backup: { restored: Session; scrub: Scrub | null },
  newer: NewerHistory,
  events: NewerEvent[],
): Promise<ErasurePlan> {
  const plan: ErasurePlan = { texts: [], rewrites: [], blobs: [], kept: [] };
  if (!backup.scrub && !newer.scrub) return plan;
  const searchNewer = backup.scrub && new BlobSearch(db, backup.scrub);
  const searchRestored = newer.scrub && new BlobSearch(db, newer.scrub);
  const erasedTwins = new Set(events.filter(({ erased, twin }) => erased && twin).map(({ event_id }) => event_id));
  const erasedBlobs = await blobsErasedFrom(newer, events);

  for await (const event of storedSessionEvents(db, backup.restored.session_id)) {
    if (event.type === "erasure.applied") continue;
    const isRestored = event.epoch <= backup.restored.epoch;
    const hashes = (await (isRestored ? searchRestored : searchNewer)?.in(event)) ?? [];
    if (isRestored && newer.scrub) {
      hashes.push(...(await blobsOf(db, event)).filter((sha256) => erasedBlobs.has(sha256)));
      const twin = erasedTwins.has(event.event_id) ? await newer.factOf(event) : undefined;
      const body = bodyOf(scrubFact(remainderOf(event, twin, backup.scrub), newer.scrub));
      if (body !== event.body) plan.rewrites.push({ event, body, whole: false });
    }
    plan.blobs.push(...hashes.map((sha256) => ({ event, sha256 })));
  }
  return plan;
}

/** A short message or a part of a title is erased without a fingerprint, so only its twin shows what may stay. */
function remainderOf(event: StoredEvent, twin: Fact | undefined, scrub: Scrub | null): Fact {
  const fact: Fact = { type: event.type, ...JSON.parse(event.body) };
  if (twin?.type !== fact.type) return fact;
  const left = scrub ? scrubFact(twin, scrub) : twin;
  if ("title" in fact && "title" in left) return { ...fact, title: left.title };
  return event.run_id === null || event.erased ? fact : left;
}

async function blobsErasedFrom(newer: NewerHistory, events: NewerEvent[]): Promise<Set<string>> {
  const erased = new Set<string>();
  for (const event of events.filter(({ type }) => type === "erasure.applied")) {
    const fact = await newer.factOf(event);
    for (const sha256 of "blobs" in fact ? fact.blobs : []) if (!newer.blobs.has(sha256)) erased.add(sha256);
  }
  return erased;
}
