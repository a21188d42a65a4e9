import { ContinuityError } from "@agent-continuity/core/errors";
import type { NamedDatabase } from "@agent-continuity/home/named-database";
import type { Engine } from "@agent-continuity/store/engine";
import { openPostgres } from "@agent-continuity/store/engines/postgres";
import { withinTime } from "@agent-continuity/worker/within-time";
import { sql } from "kysely";
import { cannotOpen } from "./opening-failures.ts";

const ANSWER_WITHIN_MS = 6000;
/** `pg` takes any text for a URL, and would send another database's password to its host, or try this machine's Postgres. */
const POSTGRES_URL = /^(?:postgres(?:ql)?:\/\/|socket:)/;

/** Asks whether Postgres answers, on a connection of its own, so that a busy pool does not pass for a lost database. */
export class Probe {
  readonly database: NamedDatabase;
  #engine: Engine | undefined;
  #asking: Promise<void> | undefined;

  constructor(database: NamedDatabase) {
    this.database = database;
  }

  /** Rejects unless it answers. Callers who ask at the same time share one question. */
  readonly ping = (): Promise<void> => (this.#asking ??= this.#ask().finally(() => (this.#asking = undefined)));

  async close(): Promise<void> {
    const engine = this.#engine;
    this.#engine = undefined;
    await engine?.close();
  }

  async #ask(): Promise<void> {
    this.#engine ??= openPostgres(this.database.url, { maxConnections: 1 });
    try {
      await withinTime(ANSWER_WITHIN_MS, sql`select 1`.execute(this.#engine.db));
    } catch (error) {
      // After a failover the old connection may stay silent for good, so the next question gets a new one.
      this.close().catch(() => {});
      throw error;
    }
  }
}

/** A probe whose database has answered once. */
export async function reachDatabase(database: NamedDatabase): Promise<Probe> {
  if (!POSTGRES_URL.test(database.url)) {
    throw new ContinuityError(
      "invalid_input",
      `${database.variable} must be a URL such as postgres://user:password@host/database.`,
      {
        hint: "Name the store's database in AGENT_CONTINUITY_DATABASE_URL. For the embedded store, give --local.",
      },
    );
  }
  const probe = new Probe(database);
  await probe.ping().catch((error: unknown) => Promise.reject(cannotOpen(database, error)));
  return probe;
}
