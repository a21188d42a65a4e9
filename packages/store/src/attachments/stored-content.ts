import { ContinuityError } from "@agent-continuity/core/errors";
import { sql } from "kysely";
import type { Db } from "../schema.ts";

/** A multiple of 3, so that the pieces' base64 can be joined. Postgres unpacks a blob from its start for each piece. */
const PIECE_BYTES = 3 * 512 * 1024;

/** A blob for a reply, which is read from the database piece by piece as the client takes it. */
export class StoredContent {
  readonly size: number;
  readonly #db: Db;
  readonly #sessionId: string;
  readonly #sha256: string;

  private constructor(db: Db, sessionId: string, sha256: string, size: number) {
    this.#db = db;
    this.#sessionId = sessionId;
    this.#sha256 = sha256;
    this.size = size;
  }

  /** The database checks it against its name first, since a reply that has begun can no longer be a refusal. */
  static async open(db: Db, sessionId: string, sha256: string): Promise<StoredContent> {
    const row = await blobRow(db, sessionId, sha256)
      .select([sql<number>`octet_length(content)`.as("size"), sql<string>`encode(sha256(content), 'hex')`.as("hash")])
      .executeTakeFirst();
    if (!row) throw erased(sessionId);
    if (row.hash === sha256) return new StoredContent(db, sessionId, sha256, row.size);
    throw new ContinuityError("integrity_failure", "The stored content does not match its hash.", {
      hint: verifyHint(sessionId),
    });
  }

  async *base64(): AsyncGenerator<string> {
    for (let offset = 0; offset < this.size; offset += PIECE_BYTES) {
      const row = await blobRow(this.#db, this.#sessionId, this.#sha256)
        .select(sql<Buffer>`substring(content from ${offset + 1}::integer for ${PIECE_BYTES}::integer)`.as("piece"))
        .executeTakeFirst();
      if (!row) throw erased(this.#sessionId);
      yield row.piece.toString("base64");
    }
  }
}

function blobRow(db: Db, sessionId: string, sha256: string) {
  return db.selectFrom("blobs").where("session_id", "=", sessionId).where("sha256", "=", sha256);
}

function erased(sessionId: string): ContinuityError {
  return new ContinuityError("gone", "The content is no longer stored: it was erased.", {
    hint: verifyHint(sessionId),
  });
}

function verifyHint(sessionId: string): string {
  return `Run: agent-continuity verify ${sessionId}`;
}
