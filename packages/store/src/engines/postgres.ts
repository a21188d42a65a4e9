import pg from "pg";
import type { Engine } from "../engine.ts";
import { kyselyOver } from "./over-pool.ts";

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

  const db = kyselyOver(pool);
  return { db, close: () => db.destroy() };
}
