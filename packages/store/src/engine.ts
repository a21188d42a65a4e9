import type { Db } from "./schema.ts";

/** A database to keep a store in. Every engine runs the same SQL, and returns values as `pg` does. */
export interface Engine {
  db: Db;
  scheduling: Scheduling;
  /**
   * Only an engine whose files are ours has this. It clears them of whatever was erased or removed, and says whether
   * they are clean. A store of more than `maxBytes` is left as it is.
   */
  purge?: (maxBytes?: number) => Promise<boolean>;
  close(): Promise<void>;
}

/** Keeps bulk work from holding up a person. An engine with many connections needs to do nothing for it. */
export interface Scheduling {
  /** For a read that someone waits for. It opens no transaction, and whatever it saves may be lost. */
  readFirst<T>(read: (db: Db) => Promise<T>): Promise<T>;
  /**
   * For a long transaction that only adds sessions. Those reads may go on meanwhile, and see what it has added so far.
   * It calls `shutOutReads` before it changes a session that was there.
   */
  bulkTransaction<T>(work: (db: Db, shutOutReads: () => void) => Promise<T>): Promise<T>;
}
