// The public SDK: everything that a program outside this repository may rely on.
import { namedDatabase } from "@agent-continuity/home/named-database";
import * as daemon from "./daemon/daemon.ts";

export { ContinuityError, type ErrorCode, isContinuityError } from "@agent-continuity/core/errors";
export type { EventType, LogEvent } from "@agent-continuity/core/events/event";
export type { Input, Output } from "@agent-continuity/core/wire/contract";
export type { Operation } from "@agent-continuity/core/wire/endpoints";
export type { NewEvent } from "@agent-continuity/core/wire/runs";
export type { SessionView } from "@agent-continuity/core/wire/sessions";
export { type Client, connect, type ConnectOptions } from "./client.ts";
export type { Durable, DurableAppend, DurableWrites } from "./durable.ts";
export { newId } from "./new-id.ts";
export { pushSession } from "./push.ts";
export { readEvents, type ReadEventsOptions } from "./read-events.ts";
export type { Recovery } from "./recover.ts";
export type { OpenReply } from "./spool/open-reply.ts";
export type { RawRequest, RawResponse } from "./transport/raw.ts";

/** Ends the daemon of a home folder, which would otherwise exit once it is idle. False if none was running. */
export function stopDaemon(home: string): Promise<boolean> {
  return daemon.stopDaemon(home, { database: namedDatabase(process.env) });
}

export type { Snapshot } from "@agent-continuity/snapshot/document";
export { anyNumber } from "@agent-continuity/snapshot/exact-schema";
export { forkSnapshot } from "@agent-continuity/snapshot/fork";
export { Individual } from "@agent-continuity/snapshot/individual";
export { migrateSnapshot } from "@agent-continuity/snapshot/migrate";
export { defineProfile, migration, type Profile } from "@agent-continuity/snapshot/profile";
export { type RefusalReason, SnapshotError } from "@agent-continuity/snapshot/refusal";
export { type Birth, savedClass } from "@agent-continuity/snapshot/saved-class";
export type { SnapshotView } from "@agent-continuity/core/wire/attachments";
export { loadFromFile, saveToFile } from "./snapshots/files.ts";
export { fingerprintSource } from "./snapshots/fingerprint.ts";
export { forkInStore, loadFromStore, migrateInStore, saveToStore } from "./snapshots/store.ts";
export type { SnapshotReceipt } from "./snapshots/stored-bytes.ts";
