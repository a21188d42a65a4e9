import { blobHolds } from "@agent-continuity/core/erasure/blob-holds";
import type { Scrub } from "@agent-continuity/core/erasure/scrub";
import type { StoredEvent } from "@agent-continuity/core/log/chain";
import { readBlob } from "../attachments/blobs.ts";
import { blobsOf, isItemised, presentBlobs } from "../attachments/work-objects.ts";
import { ofType } from "../log/event-rows.ts";
import { storedSessionEvents } from "../log/stored.ts";
import type { Db } from "../schema.ts";

/** Finds a text in one session's blobs. Each is read once, however many records of work name it. */
export class BlobSearch {
  readonly #db: Db;
  readonly #scrub: Scrub;
  readonly #holds = new Map<string, boolean>();

  constructor(db: Db, scrub: Scrub) {
    this.#db = db;
    this.#scrub = scrub;
  }

  /** The event's blobs that hold the text. A list of objects is only hashes, and is not searched. */
  async in(event: StoredEvent): Promise<string[]> {
    const hashes = (await blobsOf(this.#db, event)).slice(isItemised(event) ? 1 : 0);
    for (const sha256 of hashes) {
      if (this.#holds.has(sha256)) continue;
      const content = await readBlob(this.#db, event.session_id, sha256);
      this.#holds.set(sha256, content !== undefined && blobHolds(content, this.#scrub));
    }
    return hashes.filter((sha256) => this.#holds.get(sha256));
  }
}

/** What goes when a whole event is erased: its own blob, and the objects that no other recorded work needs. */
export async function blobsOnlyOf(db: Db, event: StoredEvent): Promise<string[]> {
  const [own, ...objects] = await blobsOf(db, event);
  if (own === undefined) return [];
  const unshared = new Set(objects);
  if (unshared.size > 0) {
    for await (const other of storedSessionEvents(db, event.session_id, ofType("workspace.captured"))) {
      const [list, ...needed] = await blobsOf(db, other);
      if (list !== own) for (const sha256 of needed) unshared.delete(sha256);
    }
  }
  return [...(await presentBlobs(db, event.session_id, [own, ...unshared]))];
}
