import { randomBytes } from "node:crypto";
import { fingerprintOf } from "@agent-continuity/core/erasure/fingerprint";
import { ContinuityError } from "@agent-continuity/core/errors";
import { bodyDigest, type StoredEvent } from "@agent-continuity/core/log/chain";
import { wasWrittenElsewhere } from "@agent-continuity/core/session/session";
import { blobOf, saveBlob } from "../attachments/blobs.ts";
import type { Handlers } from "../handlers.ts";
import { loadScrub } from "../log/censor.ts";
import { writeEvenIfSealed } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import { replaySession } from "../projections/replay.ts";
import { randomHex } from "../random.ts";
import { dropCursors } from "../search/drop.ts";
import { loadSession } from "../sessions/load.ts";
import { type ErasurePlan, planErasure } from "./plan.ts";

export const erasureOperations: Handlers<"erase" | "scrubTexts"> = {
  erase: (store, caller, request) =>
    writeEvenIfSealed(store, caller, request.session_id, async (writer) => {
      const mayErase = await erasableBy(writer);
      const plan = await planErasure(writer.db, request, (event) => event.type !== "snapshot.saved" || mayErase(event));
      const foreign = [...plan.rewrites, ...plan.blobs].find(({ event }) => !mayErase(event));
      if (foreign) {
        throw new ContinuityError(
          "denied",
          `This would change event ${foreign.event.event_id}, which is someone else's.`,
          {
            hint: "Only an event's author or an admin may erase it.",
          },
        );
      }
      if (request.apply) await carryOut(writer, plan);
      return {
        session_id: request.session_id,
        applied: request.apply,
        events: plan.rewrites.map(({ event, whole }) => ({ ...placeOf(event), whole })),
        blobs: plan.blobs.map(({ event, sha256 }) => ({ ...placeOf(event), sha256 })),
        kept: plan.kept.map(({ event, reason }) => ({ ...placeOf(event), reason })),
      };
    }),

  async scrubTexts({ db }, caller, { session_id, texts }) {
    const scrub = await loadScrub(db, (await loadSession(db, caller, session_id)).session);
    return { texts: scrub ? texts.map(scrub) : texts };
  },
};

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
async function carryOut(writer: SessionWriter, plan: ErasurePlan): Promise<void> {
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
