// Finds what an erasure would change. Nothing here writes.
import {
  erasableMessage,
  erasableText,
  jsonEscaped,
  scrubOf,
  spellingsOf,
} from "@agent-continuity/core/erasure/erased-text";
import { blankFact, type Scrub, scrubFact } from "@agent-continuity/core/erasure/scrub";
import { scrubTitle } from "@agent-continuity/core/erasure/title";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Fact } from "@agent-continuity/core/events/event";
import { mapTextFields } from "@agent-continuity/core/events/text-fields";
import type { StoredEvent } from "@agent-continuity/core/log/chain";
import type { Request } from "@agent-continuity/core/wire/contract";
import { sql, type SqlBool } from "kysely";
import { notFound } from "../access/caller.ts";
import { BLOB_TYPES, blobNamedBy } from "../attachments/blobs.ts";
import { ofType } from "../log/event-rows.ts";
import { bodyOf } from "../log/seal.ts";
import { storedSessionEvents } from "../log/stored.ts";
import type { Db } from "../schema.ts";
import { BlobSearch, blobsOnlyOf } from "./blob-text.ts";

export interface ErasurePlan {
  /** Each spelling of what is erased. */
  texts: string[];
  rewrites: { event: StoredEvent; body: string; whole: boolean }[];
  blobs: { event: StoredEvent; sha256: string }[];
  kept: { event: StoredEvent; reason: string }[];
}

export async function planErasure(
  db: Db,
  request: Request<"erase">,
  mayOpen: (event: StoredEvent) => boolean,
): Promise<ErasurePlan> {
  const { session_id, event_id } = request;
  const erased = await textToErase(db, request);
  const texts = erased === undefined ? [] : spellingsOf(erased);
  const scrub = scrubOf(texts);
  const plan: ErasurePlan = { texts, rewrites: [], blobs: [], kept: [] };
  const search = new BlobSearch(db, scrub);

  const holdsText = texts.map((text) => sql<SqlBool>`strpos(body, ${jsonEscaped(text)}) > 0`);
  const isCandidate = [
    sql`event_id = ${event_id ?? ""}`,
    ofType(...BLOB_TYPES, "session.created", "session.renamed"),
    ...holdsText,
  ];
  for await (const event of storedSessionEvents(db, session_id, sql<SqlBool>`(${sql.join(isCandidate, sql` or `)})`)) {
    if (event.type === "erasure.applied") continue;
    const whole = event.event_id === event_id;
    const fact: Fact = { type: event.type, ...JSON.parse(event.body) };
    const body = bodyOf(mendNames(whole ? blankFact(fact) : scrubFact(fact, scrub), fact, event, texts));
    if (body !== event.body) plan.rewrites.push({ event, body, whole });

    const field = structuralFieldWith(fact, scrub);
    if (field)
      plan.kept.push({
        event,
        reason: `It stands in ${field}, which the history rests on. Delete the session to remove it.`,
      });

    if (!blobNamedBy(event)) continue;
    if (!whole && !mayOpen(event)) {
      plan.kept.push({ event, reason: "Someone else's snapshot was not searched. An admin's erasure searches it." });
      continue;
    }
    const hashes = whole ? await blobsOnlyOf(db, event) : await search.in(event);
    plan.blobs.push(...hashes.map((sha256) => ({ event, sha256 })));
  }
  return plan;
}

async function textToErase(db: Db, { session_id, event_id, text }: Request<"erase">): Promise<string | undefined> {
  if (text !== undefined && event_id === undefined) return erasableText(text);
  if (event_id === undefined || text !== undefined) {
    throw new ContinuityError("invalid_input", "Name either an event or a text to erase.");
  }
  const row = await db
    .selectFrom("events")
    .select("body")
    .where("session_id", "=", session_id)
    .where("event_id", "=", event_id)
    .executeTakeFirst();
  if (!row) throw notFound(`Event ${event_id}`);
  return erasableMessage(JSON.parse(row.body));
}

/** A title may hold a part of the text, and a branch's name must stay unique. */
function mendNames(scrubbed: Fact, before: Fact, event: StoredEvent, texts: string[]): Fact {
  if ("title" in scrubbed) return { ...scrubbed, title: texts.reduce(scrubTitle, scrubbed.title) };
  if (scrubbed.type === "branch.created" && before.type === "branch.created" && scrubbed.name !== before.name) {
    return { ...scrubbed, name: `erased-${event.branch_id.slice(3, 15)}` };
  }
  return scrubbed;
}

function structuralFieldWith(fact: Fact, scrub: Scrub): string | undefined {
  const { type: _type, ...structure } = mapTextFields(fact, () => null);
  return Object.entries(structure).find(([, value]) => scrub(JSON.stringify(value)) !== JSON.stringify(value))?.[0];
}
