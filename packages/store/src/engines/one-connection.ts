// The embedded engine has one connection. This decides whose turn it is, so that bulk work does not hold up a person.
import type pg from "pg";
import type { Scheduling } from "../engine.ts";
import type { Db } from "../schema.ts";
import { kyselyOver, poolClient, prepared, type Query } from "./over-pool.ts";

/** A read is several statements. Other work waits for its next one, but for no longer than this. */
const MAX_HOLD_MS = 150;

/** `bulk` is a statement of the bulk transaction, and `other` is any other statement or transaction. */
type Kind = "read" | "bulk" | "other";

export class OneConnection implements Scheduling {
  readonly db: Db;
  readonly #readsDb: Db;
  readonly #query: Query;
  readonly #waiting: { kind: Kind; begin: () => void }[] = [];
  #isTaken = false;
  #reads = 0;
  #hold: NodeJS.Timeout | undefined;
  #hasHeldEnough = false;
  /** Set while a bulk transaction is open. */
  #bulk: { admitsReads: boolean } | undefined;

  constructor(client: pg.Client) {
    this.#query = prepared(client);
    const whole = poolClient(this.#query, () => this.#release());
    this.db = kyselyOver({ connect: () => this.#take("other").then(() => whole), end: () => client.end() });
    this.#readsDb = this.#turnEach("read", (text, values) => this.#read(text, values));
  }

  async readFirst<T>(read: (db: Db) => Promise<T>): Promise<T> {
    this.#reads += 1;
    try {
      return await read(this.#readsDb);
    } finally {
      this.#reads -= 1;
      this.#admitNext();
    }
  }

  async bulkTransaction<T>(work: (db: Db, shutOutReads: () => void) => Promise<T>): Promise<T> {
    await this.#take("other");
    const bulk = { admitsReads: false };
    this.#bulk = bulk;
    this.#release();
    const shutOutReads = () => void (bulk.admitsReads = false);
    try {
      return await this.#turnEach("bulk", this.#query)
        .transaction()
        .execute((db) => {
          bulk.admitsReads = true;
          return work(db, shutOutReads).finally(shutOutReads);
        });
    } finally {
      this.#bulk = undefined;
      this.#admitNext();
    }
  }

  /** Inside the bulk transaction, a read must neither abort it nor keep its commit from waiting for the disk. */
  async #read(text: string, values: unknown[]): Promise<pg.QueryResult> {
    if (/^(?:begin|start transaction)/.test(text)) throw new Error("A read that goes first may open no transaction.");
    if (!this.#bulk) return this.#query(text, values);
    await this.#query("savepoint reading", []);
    try {
      return await this.#query(text, values);
    } catch (error) {
      await this.#query("rollback to savepoint reading", []);
      throw error;
    } finally {
      await this.#query("release savepoint reading; set local synchronous_commit = on", []);
    }
  }

  /** A handle whose every statement waits for a turn of its own. */
  #turnEach(kind: Kind, query: Query): Db {
    const client = poolClient(async (text, values) => {
      await this.#take(kind);
      return query(text, values).finally(() => this.#release());
    });
    return kyselyOver({ connect: async () => client, end: async () => {} });
  }

  #take(kind: Kind): Promise<void> {
    return new Promise((begin) => {
      this.#waiting.push({ kind, begin });
      this.#admitNext();
    });
  }

  #release(): void {
    this.#isTaken = false;
    this.#admitNext();
  }

  #admitNext(): void {
    const mayRead = this.#bulk?.admitsReads ?? true;
    const read = mayRead ? this.#waiting.find(({ kind }) => kind === "read") : undefined;
    const other = this.#waiting.find(({ kind }) => kind === (this.#bulk ? "bulk" : "other"));
    const isHeld = mayRead && this.#reads > 0 && !this.#hasHeldEnough;
    if (other && isHeld) this.#hold ??= setTimeout(() => this.#endHold(), MAX_HOLD_MS);
    const next = isHeld ? read : (other ?? read);
    if (this.#isTaken || !next) return;
    if (next === other) {
      clearTimeout(this.#hold);
      [this.#hold, this.#hasHeldEnough] = [undefined, false];
    }
    this.#waiting.splice(this.#waiting.indexOf(next), 1);
    this.#isTaken = true;
    next.begin();
  }

  #endHold(): void {
    this.#hasHeldEnough = true;
    this.#admitNext();
  }
}
