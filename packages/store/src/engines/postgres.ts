import type { PostgresPoolClient } from "kysely";
import pg from "pg";
import type { Engine, Scheduling } from "../engine.ts";
import { kyselyOver, poolClient, prepared } from "./over-pool.ts";

export interface PostgresOptions {
  maxConnections?: number;
  /** Hears of a connection that broke. The pool replaces it. */
  onConnectionError?: (error: Error) => void;
}

export function openPostgres(url: string, options: PostgresOptions = {}): Engine {
  const { maxConnections = 10, onConnectionError = () => {} } = options;
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "agent-continuity",
    max: maxConnections,
    connectionTimeoutMillis: 5000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  // An error event with no listener ends the process. The pool listens to idle connections only.
  pool.on("error", () => {});
  pool.on("connect", (connection) => connection.on("error", onConnectionError));

  // Kysely knows a connection by its client's identity.
  const clients = new WeakMap<pg.PoolClient, PostgresPoolClient>();
  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect();
    const known = clients.get(client) ?? poolClient(prepared(client), (discard) => client.release(discard));
    clients.set(client, known);
    return known;
  }
  const db = kyselyOver({ connect, end: () => pool.end() });
  const scheduling: Scheduling = {
    readFirst: (read) => read(db),
    bulkTransaction: (work) => db.transaction().execute((transaction) => work(transaction, () => {})),
  };
  return { db, scheduling, close: () => db.destroy() };
}
