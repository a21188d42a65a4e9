import type { Kysely } from "kysely";
import type { Database } from "./schema.ts";

/** A database to keep a store in. Every engine runs the same SQL, and returns values as `pg` does. */
export interface Engine {
  db: Kysely<Database>;
  close(): Promise<void>;
}
