import { ContinuityError } from "@agent-continuity/core/errors";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import type { EventType } from "@agent-continuity/core/events/event";
import { sha256Hex, type StoredEvent } from "@agent-continuity/core/log/chain";
import type { Db } from "../schema.ts";

export interface Blob {
  sha256: string;
  size: number;
  content: Buffer;
}

export function blobOf(content: Buffer): Blob {
  return { sha256: sha256Hex(content), size: content.length, content };
}

/** The API has decoded large content already, as it arrived. */
export function decodeBlob(what: string, given: string | Blob): Blob {
  if (typeof given !== "string") return given;
  assertSize(what, Buffer.byteLength(given, "base64"), LIMITS.blobBytes);
  return blobOf(fromBase64(given));
}

export function fromBase64(base64: string): Buffer {
  const content = Buffer.from(base64, "base64");
  // Node skips what is not base64, which would store other bytes than were meant.
  if (content.toString("base64") !== base64) throw notBase64();
  return content;
}

export function notBase64(): ContinuityError {
  return new ContinuityError("invalid_input", "content_base64 is not base64.");
}

export async function saveBlob(db: Db, session_id: string, { sha256, content }: Blob): Promise<void> {
  await db
    .insertInto("blobs")
    .values({ session_id, sha256, content })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function readBlob(db: Db, sessionId: string, sha256: string): Promise<Buffer | undefined> {
  const row = await db
    .selectFrom("blobs")
    .select("content")
    .where("session_id", "=", sessionId)
    .where("sha256", "=", sha256)
    .executeTakeFirst();
  return row && Buffer.from(row.content.buffer, row.content.byteOffset, row.content.length);
}

export async function listBlobs(db: Db, sessionId: string): Promise<string[]> {
  const rows = await db
    .selectFrom("blobs")
    .select("sha256")
    .where("session_id", "=", sessionId)
    .orderBy("sha256")
    .execute();
  return rows.map((row) => row.sha256);
}

export const BLOB_TYPES: readonly EventType[] = [
  "artifact.added",
  "snapshot.saved",
  "workspace.captured",
  "erasure.applied",
];

/** The hash of the blob that a stored event came with, if it did and its body can still be read. */
export function blobNamedBy({ type, body }: Pick<StoredEvent, "type" | "body">): string | undefined {
  if (!BLOB_TYPES.some((candidate) => candidate === type)) return undefined;
  try {
    const { sha256, key_sha256, copied } = JSON.parse(body);
    return copied === false ? undefined : (sha256 ?? key_sha256);
  } catch {
    return undefined;
  }
}
