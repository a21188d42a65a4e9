import type { ArchiveRecord } from "@agent-continuity/core/archive/records";
import { ContinuityError } from "@agent-continuity/core/errors";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import type { Restored } from "@agent-continuity/core/wire/maintenance";
import type { InsertObject } from "kysely";
import { assertStoreAdmin, type Caller } from "../access/caller.ts";
import { replaySession } from "../projections/replay.ts";
import type { Database, Db } from "../schema.ts";
import { findSession } from "../sessions/load.ts";
import { assertValidSetting } from "../settings.ts";
import type { Store } from "../store.ts";
import { type ArchiveSource, damaged, decodeArchive } from "./codec.ts";
import { SessionIntake } from "./intake.ts";

export interface RestoreOptions {
  /** Pass over the sessions that the store has, instead of refusing the archive. */
  skipExisting: boolean;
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
  for await (const record of decodeArchive(source)) {
    if (record.record === "setting") assertValidSetting(record.key, record.value);
  }
  const restored = await store.db.transaction().execute((db) => restoreRecords(db, decodeArchive(source), options));
  store.policy.clear();
  return restored;
}

async function restoreRecords(
  db: Db,
  records: AsyncIterable<ArchiveRecord>,
  options: RestoreOptions,
): Promise<Restored> {
  const restored: Restored = { sessions: 0, events: 0, skipped: [], revived: [] };
  let intake: SessionIntake | "skipped" | undefined;
  for await (const record of records) {
    if (record.record === "session") {
      if (intake instanceof SessionIntake) await settle(db, intake, restored);
      intake = (await isFree(db, record.session_id, options)) ? new SessionIntake(db, record.session_id) : "skipped";
      if (intake === "skipped") restored.skipped.push(record.session_id);
    } else if (record.record === "event" || record.record === "blob") {
      if (!intake) throw damaged("an event stands before any session");
      if (intake !== "skipped") await intake.take(record);
    } else {
      await restoreRow(db, record);
    }
  }
  if (intake instanceof SessionIntake) await settle(db, intake, restored);
  return restored;
}

async function isFree(db: Db, sessionId: string, { skipExisting }: RestoreOptions): Promise<boolean> {
  const exists = (await findSession(db, sessionId)) !== undefined;
  if (!exists || skipExisting) return !exists;
  throw new ContinuityError("conflict", `The store already has session ${sessionId}, and a restore never overwrites.`, {
    hint: "Restore into an empty store, or pass --skip-existing to add only the sessions that are missing.",
  });
}

async function settle(db: Db, intake: SessionIntake, restored: Restored): Promise<void> {
  await intake.finish();
  const grave = await db
    .deleteFrom("tombstones")
    .where("session_id", "=", intake.sessionId)
    .returning("epoch")
    .executeTakeFirst();
  await replaySession(db, intake.sessionId, { minEpoch: grave && grave.epoch + 1 });
  if (grave) restored.revived.push(intake.sessionId);
  restored.sessions += 1;
  restored.events += intake.events;
}

async function restoreRow(db: Db, record: ArchiveRecord): Promise<void> {
  if (record.record === "user") await addIfAbsent(db, "users", rowOf(record));
  if (record.record === "token") await addIfAbsent(db, "tokens", rowOf(record));
  if (record.record === "setting")
    await addIfAbsent(db, "settings", { key: record.key, value: canonicalJson(record.value) });
  // A tombstone beside a living session would let its events be deleted.
  if (record.record === "tombstone" && !(await findSession(db, record.session_id)))
    await addIfAbsent(db, "tombstones", rowOf(record));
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
