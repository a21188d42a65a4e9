import pg from "pg";
import type { Engine } from "../engine.ts";
import { OneConnection } from "./one-connection.ts";
import type { Backend } from "./pglite-backend.ts";
import { purgeIfDue } from "./pglite-purge.ts";
import { type Exchange, PgliteSocket } from "./pglite-socket.ts";

export interface PgliteOptions {
  /** The data folder, which no other process may have open. Without one, the database is kept in memory. */
  folder?: string;
  /** The Postgres that was started on that folder. Without one, it is started on this thread. */
  backend?: Backend;
  /** Called around every statement. It throws if this process has lost the right to the folder. */
  assertOwner?(): void;
  /** Postgres has given up, as on a full disk. Only a new process can recover the folder. */
  onCrash?(reason: string): void;
}

/** Postgres inside this process. It has one connection, so statements and transactions take turns. */
export async function openPglite(options: PgliteOptions = {}): Promise<Engine> {
  const { folder } = options;
  const backend = options.backend ?? (await (await import("./pglite-backend.ts")).startBackend(folder));
  let crash: string | undefined;
  const assertUsable = () => {
    options.assertOwner?.();
    if (crash === undefined) return;
    options.onCrash?.(crash);
    throw new Error(`Connection terminated: ${crash}`);
  };
  const exchange = async (request: Uint8Array) => {
    assertUsable();
    const reply = await backend.exchange(request);
    crash = reply.crash;
    assertUsable();
    return reply.bytes;
  };
  const scheduling = new OneConnection(await connect(exchange));
  const { db } = scheduling;
  return {
    db,
    scheduling,
    ...(folder !== undefined && { purge: (maxBytes) => purgeIfDue(db, folder, maxBytes) }),
    async close() {
      await db.destroy();
      await backend.close();
    },
  };
}

async function connect(exchange: Exchange): Promise<pg.Client> {
  const client = new pg.Client({
    stream: () => new PgliteSocket(exchange),
    // Spelled out so that the user's PG* variables, meant for some other database, have no say.
    user: "postgres",
    database: "postgres",
    ssl: false,
    options: " ",
  });
  // A statement that was cut off rejects by itself. Unheard, the same error would also end the process.
  await client.on("error", () => {}).connect();
  return client;
}
