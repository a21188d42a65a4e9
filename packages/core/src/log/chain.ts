import crypto from "node:crypto";

/** The part of an event that its hash covers. It holds no typed text, so it outlives an erasure. */
export interface Envelope {
  store_id: string;
  session_id: string;
  branch_id: string;
  position: number;
  /** The number of the session's commit that wrote it, which orders events across branches. */
  epoch: number;
  event_id: string;
  type: string;
  version: number;
  run_id: string | null;
  author_id: string;
  occurred_at: string;
  body_digest: string;
}

/** An event exactly as it is stored, and as archives carry it. */
export interface StoredEvent extends Envelope {
  hash: string;
  /** Set by the database as it commits, and so outside the hash. */
  recorded_at: string;
  erased: boolean;
  salt: string;
  body: string;
}

/** What the first event of a session follows. */
export const GENESIS_HASH: string = "0".repeat(64);

export function sha256Hex(content: string | Uint8Array): string {
  // The one-shot form costs half as much for a short input, and came with Node 20.12.
  return crypto.hash?.("sha256", content) ?? crypto.createHash("sha256").update(content).digest("hex");
}

/** Salted, so that the digest of an erased body cannot be used to test guesses. */
export function bodyDigest(salt: string, body: string): string {
  return sha256Hex(salt + body);
}

export function eventHash(previousHash: string, envelope: Envelope): string {
  return sha256Hex(
    JSON.stringify([
      previousHash,
      envelope.store_id,
      envelope.session_id,
      envelope.branch_id,
      envelope.position,
      envelope.epoch,
      envelope.event_id,
      envelope.type,
      envelope.version,
      envelope.run_id,
      envelope.author_id,
      envelope.occurred_at,
      envelope.body_digest,
    ]),
  );
}
