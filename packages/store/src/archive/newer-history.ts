// A session that was begun again in this store before its backup came, as by a hook that reached a rebuilt server.
// Its events leave the log while the backup's are taken in, and are then chained on after them.
import type { Scrub } from "@agent-continuity/core/erasure/scrub";
import type { Fact } from "@agent-continuity/core/events/event";
import { upgradeBody } from "@agent-continuity/core/events/versions";
import type { StoredEvent } from "@agent-continuity/core/log/chain";
import type { Session } from "@agent-continuity/core/session/session";
import { sql } from "kysely";
import { listBlobs } from "../attachments/blobs.ts";
import { loadScrub } from "../log/censor.ts";
import type { Db } from "../schema.ts";

export interface Place {
  branch_id: string;
  position: number;
}

export interface NewerEvent extends Place, Pick<StoredEvent, "event_id" | "type" | "run_id" | "author_id" | "erased"> {
  occurred_at: Date;
  recorded_at: Date;
  /** The backup's event of the same id. Both stores derived that id from one record of a transcript. */
  twin: (Place & { run_id: string | null }) | null;
}

export class NewerHistory {
  readonly session: Session;
  /** Removes what was erased from it. */
  readonly scrub: Scrub | null;
  readonly blobs: ReadonlySet<string>;
  readonly #db: Db;

  private constructor(db: Db, session: Session, scrub: Scrub | null, blobs: string[]) {
    this.#db = db;
    this.session = session;
    this.scrub = scrub;
    this.blobs = new Set(blobs);
  }

  /** Takes the session's events out of the log, and leaves its blobs. The caller holds its lock, in a transaction. */
  static async setAside(db: Db, session: Session): Promise<NewerHistory> {
    const { session_id, epoch, project, owner } = session;
    const history = new NewerHistory(db, session, await loadScrub(db, session), await listBlobs(db, session_id));
    await sql`create temporary table if not exists newer_events (like events including indexes) on commit drop`.execute(
      db,
    );
    await sql`insert into newer_events select * from events where session_id = ${session_id}`.execute(db);

    // The database lets events be deleted only where a tombstone stands.
    const grave = { session_id, epoch, project, owner, reason: "deleted", removed_by: owner } as const;
    await db.insertInto("tombstones").values(grave).execute();
    for (const table of ["runs", "branches", "events", "tombstones"] as const) {
      await db.deleteFrom(table).where("session_id", "=", session_id).execute();
    }
    return history;
  }

  /** In the order written, without their bodies. Ask once the backup's events are in the log. */
  async events(): Promise<NewerEvent[]> {
    const { rows } = await sql<NewerEvent>`
      select event_id, branch_id, position, type, run_id, author_id, erased, occurred_at, recorded_at, (
        select json_build_object('branch_id', branch_id, 'position', position, 'run_id', run_id) from events
        where session_id = newer.session_id and event_id = newer.event_id
      ) as twin
      from newer_events as newer where session_id = ${this.session.session_id} order by epoch, position
    `.execute(this.#db);
    return rows;
  }

  async factOf({ event_id }: Pick<NewerEvent, "event_id">): Promise<Fact> {
    const { rows } = await sql<{ type: Fact["type"]; version: number; body: string }>`
      select type, version, body from newer_events
      where session_id = ${this.session.session_id} and event_id = ${event_id}
    `.execute(this.#db);
    const [row] = rows;
    if (!row) throw new Error(`Event ${event_id} was not set aside.`);
    return { type: row.type, ...upgradeBody(row.type, row.version, JSON.parse(row.body)) } as Fact;
  }
}
