import type { ArchiveRecord } from "@agent-continuity/core/archive/records";
import { ContinuityError } from "@agent-continuity/core/errors";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { mainBranchId, type Session } from "@agent-continuity/core/session/session";
import type { Restored } from "@agent-continuity/core/wire/maintenance";
import type { InsertObject } from "kysely";
import { assertStoreAdmin, type Caller } from "../access/caller.ts";
import { purgeFiles } from "../erasure/purge-files.ts";
import { storedHashAt } from "../log/stored.ts";
import { replaySession } from "../projections/replay.ts";
import { replaceWithTombstone } from "../retention/remove.ts";
import type { Database, Db } from "../schema.ts";
import { findSession } from "../sessions/load.ts";
import { assertValidSetting } from "../settings.ts";
import type { Store } from "../store.ts";
import { type ArchiveSource, damaged, decodeArchive } from "./codec.ts";
import { SessionIntake } from "./intake.ts";
import { mergeNewer, type Restoring } from "./merge.ts";
import { NewerHistory } from "./newer-history.ts";

export interface RestoreOptions {
  /** Pass over the sessions that the store has, instead of refusing the archive. */
  skipExisting: boolean;
}

interface Restore extends Restoring, RestoreOptions {
  /** The hash of each archived session's first event, which tells one history from another of the same id. */
  firstHashes: Map<string, string>;
  shutOutReads: () => void;
  result: Restored;
}

type Tombstone = Omit<Extract<ArchiveRecord, { record: "tombstone" }>, "record">;

/** A session whose records are being read. */
interface Arrival {
  intake: SessionIntake;
  newer?: NewerHistory;
}

/** Adds a backup to the store, all or nothing. What the store already has, it keeps. */
export async function restore(
  store: Store,
  caller: Caller,
  source: ArchiveSource,
  options: RestoreOptions,
): Promise<Restored> {
  assertStoreAdmin(caller);
  // A first reading finds a damaged file before a transaction has to hold anyone up.
  const firstHashes = new Map<string, string>();
  for await (const record of decodeArchive(source)) {
    if (record.record === "setting") assertValidSetting(record.key, record.value);
    if (record.record === "event" && record.position === 1) firstHashes.set(record.session_id, record.hash);
  }
  const result: Restored = { sessions: 0, events: 0, skipped: [], revived: [], merged: [], removed: [] };
  await store.scheduling.bulkTransaction((db, shutOutReads) =>
    restoreRecords(
      { ...options, db, shutOutReads, storeId: store.id, caller, firstHashes, result },
      decodeArchive(source),
    ),
  );
  store.policy.clear();
  const changed = [...result.merged, ...result.removed];
  for (const sessionId of changed) store.sessions.forget(sessionId);
  // The newer turns may have held what the backup had erased. A failure is tried again by the daemon.
  if (changed.length > 0) await purgeFiles(store);
  return result;
}

async function restoreRecords(restore: Restore, records: AsyncIterable<ArchiveRecord>): Promise<void> {
  let arrival: Arrival | "skipped" | undefined;
  for await (const record of records) {
    if (record.record === "session") {
      if (typeof arrival === "object") await settle(restore, arrival);
      arrival = await makeRoom(restore, record.session_id);
      if (arrival === "skipped") restore.result.skipped.push(record.session_id);
    } else if (record.record === "event" || record.record === "blob") {
      if (!arrival) throw damaged("an event stands before any session");
      if (arrival !== "skipped") await arrival.intake.take(record);
    } else if (record.record === "tombstone") {
      await restoreTombstone(restore, rowOf(record));
    } else {
      await restoreRow(restore.db, record);
    }
  }
  if (typeof arrival === "object") await settle(restore, arrival);
}

async function makeRoom(restore: Restore, sessionId: string): Promise<Arrival | "skipped"> {
  const { db, firstHashes, skipExisting } = restore;
  const intake = new SessionIntake(db, sessionId);
  const firstHash = await storedHashAt(db, sessionId, mainBranchId(sessionId), 1);
  if (firstHash === undefined) return { intake };
  if (firstHash !== firstHashes.get(sessionId)) {
    const { session } = (await findSession(db, sessionId, "for update")) ?? {};
    // One that was pushed, to here or from here, shares its hashes with another store.
    if (session && !session.arrival && !session.moved_to) {
      restore.shutOutReads();
      return { intake, newer: await NewerHistory.setAside(db, session) };
    }
  }
  if (skipExisting) return "skipped";
  throw new ContinuityError("conflict", `The store already has session ${sessionId}, and a restore never overwrites.`, {
    hint: "Restore into an empty store, or pass --skip-existing to add only the sessions that are missing.",
  });
}

async function settle(restore: Restore, { intake, newer }: Arrival): Promise<void> {
  const { db, result } = restore;
  await intake.finish();
  const grave = await db
    .deleteFrom("tombstones")
    .where("session_id", "=", intake.sessionId)
    .returning("epoch")
    .executeTakeFirst();
  const session = await replaySession(db, intake.sessionId, { minEpoch: grave && grave.epoch + 1 });
  if (grave) result.revived.push(intake.sessionId);
  if (newer) {
    await mergeNewer(restore, session, newer);
    result.merged.push(intake.sessionId);
  }
  result.sessions += 1;
  result.events += intake.events;
}

async function restoreRow(db: Db, record: ArchiveRecord): Promise<void> {
  if (record.record === "user") await addIfAbsent(db, "users", rowOf(record));
  if (record.record === "token") await addIfAbsent(db, "tokens", rowOf(record));
  if (record.record === "setting")
    await addIfAbsent(db, "settings", { key: record.key, value: canonicalJson(record.value) });
}

/** A session that stays gets no tombstone, which would let its events be deleted. */
async function restoreTombstone({ db, shutOutReads, result }: Restore, tombstone: Tombstone): Promise<void> {
  const { session } = (await findSession(db, tombstone.session_id, "for update")) ?? {};
  if (!session) return addIfAbsent(db, "tombstones", tombstone);
  if (!(await cameBackUnasked(db, session, tombstone))) return;
  shutOutReads();
  await replaceWithTombstone(db, { ...tombstone, epoch: Math.max(tombstone.epoch, session.epoch) });
  result.removed.push(session.session_id);
}

/** Capture begins a lost session again as private. One that was shared, pushed or revived since is wanted. */
async function cameBackUnasked(db: Db, session: Session, tombstone: Tombstone): Promise<boolean> {
  const { session_id, owner, visibility, arrival, moved_to } = session;
  if (owner !== tombstone.owner || visibility !== "private" || arrival || moved_to) return false;
  // A revived session's epochs go on from its tombstone's.
  const { epoch } = await db
    .selectFrom("events")
    .select("epoch")
    .where("session_id", "=", session_id)
    .where("branch_id", "=", mainBranchId(session_id))
    .where("position", "=", 1)
    .executeTakeFirstOrThrow();
  return epoch <= tombstone.epoch;
}

function rowOf<R extends ArchiveRecord>({ record: _kind, ...row }: R): Omit<R, "record"> {
  return row;
}

async function addIfAbsent<Table extends keyof Database>(
  db: Db,
  table: Table,
  row: InsertObject<Database, Table>,
): Promise<void> {
  await db
    .insertInto(table)
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
