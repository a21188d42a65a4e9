import { createHash } from "node:crypto";
import { Kysely, PostgresDialect, type PostgresPoolClient, type RawBuilder, sql } from "kysely";
import type pg from "pg";
import type { Database, Db } from "../schema.ts";

const MARK = "/* planned once */";

/**
 * Put first in a statement whose text never varies, to have each connection prepare it. Only for those whose best plan
 * does not depend on their values, and that cost more to plan than to run.
 */
export const PLANNED_ONCE: RawBuilder<unknown> = sql.raw(MARK);

const names = new Map<string, string>();

export function kyselyOver(pool: pg.Pool): Db {
  // Kysely knows a connection by its client's identity.
  const clients = new WeakMap<pg.PoolClient, PostgresPoolClient>();
  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect();
    const known = clients.get(client) ?? preparing(client);
    clients.set(client, known);
    return known;
  }
  return new Kysely<Database>({ dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }) });
}

function preparing(client: pg.PoolClient): PostgresPoolClient {
  const query = (text: string, values: unknown[]) => client.query({ text, values, name: nameOf(text) });
  // Kysely's type also allows a cursor in place of the text, which it passes only to stream a result.
  return { query: query as never, release: (discard?: boolean) => client.release(discard) };
}

function nameOf(text: string): string | undefined {
  if (!text.startsWith(MARK)) return undefined;
  if (!names.has(text)) names.set(text, createHash("sha256").update(text).digest("base64url"));
  return names.get(text);
}
