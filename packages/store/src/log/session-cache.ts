import type { Scrub } from "@agent-continuity/core/erasure/scrub";
import type { Branch } from "@agent-continuity/core/session/branch";
import type { Run } from "@agent-continuity/core/session/run";
import type { Session } from "@agent-continuity/core/session/session";
import { LRUCache } from "lru-cache";
import type { Db } from "../schema.ts";
import { toBranch, toRun, toSession } from "../sessions/rows.ts";
import { loadScrub } from "./censor.ts";

/** A session as it stood at `session.epoch`, with the runs that were appended to lately and their branches. */
export interface CachedSession {
  session: Session;
  scrub: Scrub | null;
  runs: Map<string, Run>;
  branches: Map<string, Branch>;
}

/** What group commits decide against. An entry may be out of date: the commit checks its epoch. */
export class SessionCache {
  readonly #db: Db;
  readonly #entries = new LRUCache<string, CachedSession>({ max: 5000, ttl: 60_000, ttlAutopurge: true });

  constructor(db: Db) {
    this.#db = db;
  }

  get(sessionId: string): CachedSession | undefined {
    return this.#entries.get(sessionId);
  }

  forget(sessionId: string): void {
    this.#entries.delete(sessionId);
  }

  /** Reads a run with its branch and its session in one statement, so that all three are of one epoch. */
  async loadRun(sessionId: string, runId: string): Promise<void> {
    const row = await this.#db
      .selectFrom("runs")
      .innerJoin("sessions", "sessions.session_id", "runs.session_id")
      .innerJoin("branches", (on) =>
        on.onRef("branches.session_id", "=", "runs.session_id").onRef("branches.branch_id", "=", "runs.branch_id"),
      )
      .selectAll("branches")
      .select(["sessions.state as session_state", "epoch", "updated_at", "runs.state as run_state"])
      .where("runs.session_id", "=", sessionId)
      .where("run_id", "=", runId)
      .executeTakeFirst();
    if (!row) return;

    const session = toSession({ ...row, state: row.session_state });
    const scrub = await loadScrub(this.#db, session);
    const known = this.#entries.get(sessionId);
    const entry =
      known?.session.epoch === session.epoch ? known : { session, scrub, runs: new Map(), branches: new Map() };
    entry.runs.set(runId, toRun({ state: row.run_state }));
    entry.branches.set(row.branch_id, toBranch(row));
    this.#entries.set(sessionId, entry);
  }
}
