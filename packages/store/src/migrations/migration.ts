import { type Migration, sql } from "kysely";

/** A forward-only migration. Statements are given one by one, as PGlite takes them. */
export function statements(...texts: string[]): Migration {
  return {
    async up(db) {
      for (const text of texts) await sql.raw(text).execute(db);
    },
  };
}
