import type { Kysely } from "kysely";
import type { Database } from "./schema.ts";

/** A database to keep a store in. Every engine runs the same SQL, and returns values as `pg` does. */
export interface Engine {
  db: Kysely<Database>;
  /**
   * Only an engine whose files are ours has this. It clears them of whatever was erased or removed, and says whether
   * they are clean. A store of more than `maxBytes` is left as it is.
   */
  purge?: (maxBytes?: number) => Promise<boolean>;
  close(): Promise<void>;
}
