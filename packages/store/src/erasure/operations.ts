import { randomBytes } from "node:crypto";
import { erasableText } from "@agent-continuity/core/erasure/erased-text";
import { fingerprintOf } from "@agent-continuity/core/erasure/fingerprint";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { bodyDigest, type StoredEvent } from "@agent-continuity/core/log/chain";
import { wasWrittenElsewhere } from "@agent-continuity/core/session/session";
import type { Output, Request } from "@agent-continuity/core/wire/contract";
import type { Erasure } from "@agent-continuity/core/wire/maintenance";
import { type Caller, notFound, visibleTo } from "../access/caller.ts";
import { blobOf, saveBlob } from "../attachments/blobs.ts";
import type { Handlers } from "../handlers.ts";
import { loadScrub } from "../log/censor.ts";
import { writeEvenIfSealed } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import { replaySession } from "../projections/replay.ts";
import { randomHex } from "../random.ts";
import { dropCursors } from "../search/drop.ts";
import { loadSession } from "../sessions/load.ts";
import type { Store } from "../store.ts";
import { type ErasurePlan, planErasure } from "./plan.ts";
import { purgeFiles } from "./purge-files.ts";

const SESSIONS_PER_PAGE = 500;

export const erasureOperations: Handlers<"erase" | "eraseEverywhere" | "scrubTexts" | "scrubRunTexts"> = {
  async erase(store, caller, request) {
    const erasure = await eraseInSession(store, caller, request, "always");
    return { ...erasure, warning: request.apply ? await purgeFiles(store) : null };
  },

  async eraseEverywhere(store, caller, { text, apply, after = "" }) {
    erasableText(text);
    const page = await store.db
      .selectFrom("sessions")
      .select(["session_id", "project", "owner"])
      .where(visibleTo(caller))
      .where("session_id", ">", after)
      .orderBy("session_id")
      .limit(SESSIONS_PER_PAGE)
      .execute();
    const sessions: Output<"eraseEverywhere">["sessions"] = [];
    for (const session of page) {
      const { session_id } = session;
      try {
        const erasure = await eraseInSession(store, caller, { session_id, text, apply }, "if found");
        const { events, blobs, kept } = erasure;
        if (events.length + blobs.length + kept.length > 0) sessions.push({ ...session, ...erasure, refused: null });
      } catch (error) {
        // It was removed or made private a moment ago.
        if (isContinuityError(error, "not_found", "gone")) continue;
        if (!isContinuityError(error)) throw error;
        const refused = [error.message, error.hint].join(" ").trim();
        sessions.push({ ...session, applied: false, events: [], blobs: [], kept: [], refused });
      }
    }
    const next = page[SESSIONS_PER_PAGE - 1]?.session_id ?? null;
    return { searched: page.length, sessions, next, warning: apply && !next ? await purgeFiles(store) : null };
  },

  scrubTexts,

  async scrubRunTexts(store, caller, { run_id, texts }) {
    const run = await store.db
      .selectFrom("runs")
      .innerJoin("sessions", "sessions.session_id", "runs.session_id")
      .select("runs.session_id")
      .where("run_id", "=", run_id)
      .where(visibleTo(caller))
      .executeTakeFirst();
    if (!run) throw notFound(`Run ${run_id}`);
    return scrubTexts(store, caller, { session_id: run.session_id, texts });
  },
};

async function scrubTexts({ db }: Store, caller: Caller, { session_id, texts }: Request<"scrubTexts">) {
  const scrub = await loadScrub(db, (await loadSession(db, caller, session_id)).session);
  return { texts: scrub ? texts.map(scrub) : texts };
}

/** An erasure that finds nothing is still of use, when the session was named: it keeps the text from arriving later. */
function eraseInSession(
  store: Store,
  caller: Caller,
  request: Request<"erase">,
  record: "always" | "if found",
): Promise<Erasure> {
  return writeEvenIfSealed(store, caller, request.session_id, async (writer) => {
    const mayErase = await erasableBy(writer);
    const plan = await planErasure(writer.db, request, (event) => event.type !== "snapshot.saved" || mayErase(event));
    const changes = [...plan.rewrites, ...plan.blobs];
    const foreign = changes.find(({ event }) => !mayErase(event));
    if (foreign) {
      throw new ContinuityError(
        "denied",
        `This would change event ${foreign.event.event_id}, which is someone else's.`,
        {
          hint: "Only an event's author or an admin may erase it.",
        },
      );
    }
    const applied = request.apply && (record === "always" || changes.length > 0);
    if (applied) await carryOut(writer, plan);
    return {
      session_id: request.session_id,
      applied,
      events: plan.rewrites.map(({ event, whole }) => ({ ...placeOf(event), whole })),
      blobs: plan.blobs.map(({ event, sha256 }) => ({ ...placeOf(event), sha256 })),
      kept: plan.kept.map(({ event, reason }) => ({ ...placeOf(event), reason })),
    };
  });
}

async function erasableBy({ db, caller, session }: SessionWriter): Promise<(event: StoredEvent) => boolean> {
  if (caller.role === "admin") return () => true;
  const users = await db.selectFrom("users").select("user_id").where("name", "=", caller.user).execute();
  return (event) =>
    wasWrittenElsewhere(session, event)
      ? session.arrival?.by === caller.user
      : users.some(({ user_id }) => user_id === event.author_id);
}

function placeOf({ event_id, branch_id, position, type }: StoredEvent) {
  return { event_id, branch_id, position, type };
}

/** The record goes first, because the database lets a row change only as a stored erasure says. */
export async function carryOut(writer: SessionWriter, plan: ErasurePlan): Promise<void> {
  const { db } = writer;
  const { session_id } = writer.session;
  const key = blobOf(randomBytes(32));
  const remainders = plan.rewrites.map(({ event, body }) => ({ event_id: event.event_id, salt: randomHex(), body }));
  const blobs = [...new Set(plan.blobs.map(({ sha256 }) => sha256))];

  writer.append(await writer.mainBranch(), {
    type: "erasure.applied",
    remainders: remainders.map(({ event_id, salt, body }) => ({ event_id, body_digest: bodyDigest(salt, body) })),
    blobs,
    key_sha256: key.sha256,
    fingerprints: plan.texts.map((text) => fingerprintOf(text, key.content)),
  });
  await saveBlob(db, session_id, key);
  await writer.save();

  for (const { event_id, salt, body } of remainders) {
    await db
      .updateTable("events")
      .set({ erased: true, salt, body })
      .where("session_id", "=", session_id)
      .where("event_id", "=", event_id)
      .execute();
  }
  for (const sha256 of blobs) {
    await db.deleteFrom("blobs").where("session_id", "=", session_id).where("sha256", "=", sha256).execute();
  }
  await replaySession(db, session_id, { minEpoch: writer.session.epoch });
  await dropCursors(db, session_id);
}
