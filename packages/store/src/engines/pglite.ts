import { PGlite, type PGliteOptions } from "@electric-sql/pglite";
import pg from "pg";
import type { Engine } from "../engine.ts";
import { kyselyOver } from "./over-pool.ts";
import { damagedFolder, prepareFolder, readTemplate, SyncedFolder } from "./pglite-folder.ts";
import { purgeIfDue } from "./pglite-purge.ts";
import { PgliteSocket } from "./pglite-socket.ts";

export interface PgliteOptions {
  /** The data folder, which no other process may have open. Without one, the database is kept in memory. */
  folder?: string;
  /** Called around every statement. It throws if this process has lost the right to the folder. */
  assertOwner?(): void;
  /** Postgres has given up, as on a full disk. Only a new process can recover the folder. */
  onCrash?(reason: string): void;
}

const SETTINGS = [
  "fsync=on",
  // The default, fdatasync, does nothing in WebAssembly.
  "wal_sync_method=fsync",
  // A recycled segment would keep erased text, and a fuller log would get a copy of each table that is purged.
  "wal_recycle=off",
  "wal_level=minimal",
  "max_wal_senders=0",
  "min_wal_size=32MB",
  "max_wal_size=64MB",
  "shared_buffers=32MB",
  "log_min_messages=fatal",
];

/** Postgres inside this process. It has one connection, so statements and transactions take turns. */
export async function openPglite(options: PgliteOptions = {}): Promise<Engine> {
  let crash: string | undefined;
  const onStderr = (line: string) => {
    crash ??= /(?:FATAL|PANIC):\s+(.*)/.exec(line)?.[1];
    return false;
  };
  const postgres = await start(options.folder, onStderr).catch((error: unknown) => {
    throw options.folder && crash ? damagedFolder(options.folder, crash) : error;
  });

  const assertUsable = () => {
    options.assertOwner?.();
    if (crash === undefined) return;
    options.onCrash?.(crash);
    throw new Error(`Connection terminated: ${crash}`);
  };
  const db = kyselyOver(poolOf(postgres, assertUsable));
  const { folder } = options;
  return {
    db,
    ...(folder !== undefined && { purge: (maxBytes) => purgeIfDue(db, folder, maxBytes) }),
    async close() {
      await db.destroy();
      if (crash === undefined) await postgres.close();
    },
  };
}

async function start(folder: string | undefined, onStderr: PGliteOptions["onStderr"]): Promise<PGlite> {
  const startParams = [
    // -F turns fsync off.
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
    ...SETTINGS.flatMap((setting) => ["-c", setting]),
  ];
  if (folder === undefined) {
    return PGlite.create({ startParams, onStderr, loadDataDir: new Blob([await readTemplate()]) });
  }
  await prepareFolder(folder);
  return PGlite.create({ startParams, onStderr, fs: new SyncedFolder(folder) });
}

function poolOf(postgres: PGlite, assertUsable: () => void): pg.Pool {
  const pool = new pg.Pool({
    stream: () => new PgliteSocket(postgres, assertUsable),
    max: 1,
    idleTimeoutMillis: 0,
    // Spelled out so that the user's PG* variables, meant for some other database, have no say.
    user: "postgres",
    database: "postgres",
    ssl: false,
    options: " ",
  });
  // A statement that was cut off rejects by itself. Unheard, the same error would also end the process.
  pool.on("connect", (client) => client.on("error", () => {})).on("error", () => {});
  return pool;
}
