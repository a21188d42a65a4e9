// Read-only SQLite for Node 20, which has none of its own. Only the pages that a query needs are read.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { ContinuityError } from "@agent-continuity/core/errors";
import * as SQLite from "wa-sqlite";
import build from "wa-sqlite/dist/wa-sqlite.mjs";
import { Base } from "wa-sqlite/src/VFS.js";
import type { Row } from "../loose-json.ts";
import { SqliteSnapshot } from "./snapshot.ts";

export interface ReadOnlyDatabase {
  all(sql: string, ...parameters: (string | number)[]): Promise<Row[]>;
  close(): Promise<void>;
}

/** Serves snapshots to SQLite under made-up names, and has no way to write. */
class SnapshotFileSystem extends Base {
  readonly name = "snapshots";
  readonly byName = new Map<string, SqliteSnapshot>();
  readonly #byHandle = new Map<number, SqliteSnapshot>();

  override xOpen(name: string | null, handle: number, flags: number, outFlags: DataView): number {
    const snapshot = this.byName.get(name ?? "");
    if (!snapshot) return SQLite.SQLITE_CANTOPEN;
    this.#byHandle.set(handle, snapshot);
    outFlags.setInt32(0, flags, true);
    return SQLite.SQLITE_OK;
  }

  override xRead(handle: number, into: unknown, offset: number): number {
    if (!ArrayBuffer.isView(into)) return SQLite.SQLITE_IOERR;
    this.#byHandle.get(handle)?.read(new Uint8Array(into.buffer, into.byteOffset, into.byteLength), offset);
    return SQLite.SQLITE_OK;
  }

  override xFileSize(handle: number, size: DataView): number {
    size.setBigInt64(0, BigInt(this.#byHandle.get(handle)?.size ?? 0), true);
    return SQLite.SQLITE_OK;
  }

  override xAccess(_name: string, _flags: number, exists: DataView): number {
    exists.setInt32(0, 0, true);
    return SQLite.SQLITE_OK;
  }

  override xClose(handle: number): number {
    this.#byHandle.delete(handle);
    return SQLite.SQLITE_OK;
  }
}

const files = new SnapshotFileSystem();
let engine: Promise<SQLiteAPI> | undefined;
let opened = 0;
let lastCall: Promise<unknown> = Promise.resolve();

/** The engine keeps a call's results in one place, so calls must not overlap, even for different databases. */
function inTurn<T>(call: () => Promise<T>): Promise<T> {
  const result = lastCall.then(call);
  lastCall = result.catch(() => undefined);
  return result;
}

async function startEngine(): Promise<SQLiteAPI> {
  const wasm = createRequire(import.meta.url).resolve("wa-sqlite/dist/wa-sqlite.wasm");
  const sqlite = SQLite.Factory(await build({ wasmBinary: readFileSync(wasm) }));
  sqlite.vfs_register(files as unknown as SQLiteVFS);
  return sqlite;
}

export async function openDatabase(file: string): Promise<ReadOnlyDatabase> {
  const sqlite = await (engine ??= startEngine());
  const name = String((opened += 1));
  const snapshot = new SqliteSnapshot(file);
  files.byName.set(name, snapshot);
  const database = await inTurn(() => sqlite.open_v2(name, SQLite.SQLITE_OPEN_READONLY, files.name));
  return {
    async all(sql, ...parameters) {
      try {
        // Sorting must not need a file.
        await inTurn(() => sqlite.exec(database, "PRAGMA temp_store = memory"));
        const { rows, columns } = await inTurn(() => sqlite.execWithParams(database, sql, parameters));
        return rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));
      } catch (cause) {
        const reason = cause instanceof Error ? cause.message : "unknown error";
        throw new ContinuityError("invalid_input", `${file} cannot be read as an agent's database: ${reason}.`, {
          hint: "Copy its -wal file with it, or import the agent's own export of the conversation.",
          cause,
        });
      } finally {
        snapshot.assertUnmoved();
      }
    },
    async close() {
      await inTurn(() => sqlite.close(database));
      files.byName.delete(name);
      snapshot.close();
    },
  };
}

export async function queryOnce(file: string, sql: string): Promise<Row[]> {
  const database = await openDatabase(file);
  try {
    return await database.all(sql);
  } finally {
    await database.close();
  }
}
