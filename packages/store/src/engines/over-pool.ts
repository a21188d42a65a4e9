import { createHash } from "node:crypto";
import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, type RawBuilder, sql } from "kysely";
import type pg from "pg";
import type { Database, Db } from "../schema.ts";

const MARK = "/* planned once */";

/**
 * Put first in a statement whose text never varies, to have each connection prepare it. Only for those whose best plan
 * does not depend on their values, and that cost more to plan than to run.
 */
export const PLANNED_ONCE: RawBuilder<unknown> = sql.raw(MARK);

const names = new Map<string, string>();

export type Query = (text: string, values: unknown[]) => Promise<pg.QueryResult>;

export function kyselyOver(pool: PostgresPool): Db {
  return new Kysely<Database>({ dialect: new PostgresDialect({ pool }) });
}

export function poolClient(query: Query, release: (discard?: boolean) => void = () => {}): PostgresPoolClient {
  // Kysely's type also allows a cursor in place of the text, which it passes only to stream a result.
  return { query: query as never, release };
}

/** Runs statements on a connection, which prepares those that are planned once. */
export function prepared(client: pg.ClientBase): Query {
  return (text, values) => client.query({ text, values, name: nameOf(text) });
}

function nameOf(text: string): string | undefined {
  if (!text.startsWith(MARK)) return undefined;
  if (!names.has(text)) names.set(text, createHash("sha256").update(text).digest("base64url"));
  return names.get(text);
}
