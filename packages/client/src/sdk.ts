// The public SDK: everything that a program outside this repository may rely on.
export { ContinuityError, type ErrorCode, isContinuityError } from "@agent-continuity/core/errors";
export { type Client, connect, type ConnectOptions } from "./client.ts";
export { stopDaemon } from "./daemon/daemon.ts";

export type { Snapshot } from "@agent-continuity/core/snapshot/document";
export { anyNumber } from "@agent-continuity/core/snapshot/exact-schema";
export { forkSnapshot } from "@agent-continuity/core/snapshot/fork";
export { Individual } from "@agent-continuity/core/snapshot/individual";
export { migrateSnapshot } from "@agent-continuity/core/snapshot/migrate";
export { defineProfile, migration, type Profile } from "@agent-continuity/core/snapshot/profile";
export { type RefusalReason, SnapshotError } from "@agent-continuity/core/snapshot/refusal";
export { type Birth, savedClass } from "@agent-continuity/core/snapshot/saved-class";
export type { SnapshotView } from "@agent-continuity/core/wire/attachments";
export { loadFromFile, saveToFile } from "./snapshots/files.ts";
export { fingerprintSource } from "./snapshots/fingerprint.ts";
export { forkInStore, loadFromStore, migrateInStore, saveToStore } from "./snapshots/store.ts";
export type { SnapshotReceipt } from "./snapshots/stored-bytes.ts";
