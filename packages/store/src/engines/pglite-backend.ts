// Postgres itself, on the thread that calls it.
import { setImmediate as nextTurn } from "node:timers/promises";
import { PGlite, type PGliteOptions } from "@electric-sql/pglite";
import { damagedFolder, prepareFolder, readTemplate } from "./pglite-folder.ts";
import { SyncedFolder } from "./pglite-synced-folder.ts";

/** A running Postgres with one connection, which speaks the wire protocol. */
export interface Backend {
  exchange(request: Uint8Array): Promise<Reply>;
  close(): Promise<void>;
}

export interface Reply {
  bytes: Uint8Array;
  /** Why Postgres has given up, as on a full disk. Only a new process can recover the folder. */
  crash: string | undefined;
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
  // Nothing is answered while a table is analysed, and the usual sample of 30,000 rows takes half a second.
  "default_statistics_target=10",
  "log_min_messages=fatal",
];

/** No other process may have `folder` open. Without one, the database is kept in memory. */
export async function startBackend(folder?: string): Promise<Backend> {
  let crash: string | undefined;
  const onStderr = (line: string) => {
    crash ??= /(?:FATAL|PANIC):\s+(.*)/.exec(line)?.[1];
    return false;
  };
  const postgres = await start(folder, onStderr).catch((error: unknown) => {
    throw folder && crash ? damagedFolder(folder, crash) : error;
  });
  return {
    async exchange(request) {
      const parts: Buffer[] = [];
      // A statement blocks the thread. Giving each a turn of its own lets other work in between those of a long job.
      await nextTurn();
      // The bytes are a view of WebAssembly memory that the next write reuses.
      const onRawData = (bytes: Uint8Array) => void parts.push(Buffer.from(bytes));
      await postgres.execProtocolRawStream(request, { syncToFs: false, onRawData });
      return { bytes: Buffer.concat(parts), crash };
    },
    async close() {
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
