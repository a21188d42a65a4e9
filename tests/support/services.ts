// Postgres and Redis for tests. `npm test` starts private ones, unless these variables already name some.
import { randomBytes } from "node:crypto";
import pg from "pg";

export const hasPostgres = Boolean(process.env.TEST_DATABASE_URL);
export const hasRedis = Boolean(process.env.TEST_REDIS_URL);

export const describeWithPostgres = hasPostgres ? describe : describe.skip;
export const describeWithServices = hasPostgres && hasRedis ? describe : describe.skip;

export interface TestDatabase {
  url: string;
  drop(): Promise<void>;
}

/** An empty database of the caller's own. */
export async function createTestDatabase(): Promise<TestDatabase> {
  const name = `continuity_test_${randomBytes(8).toString("hex")}`;
  const serverUrl = requiredUrl("TEST_DATABASE_URL");
  await query(serverUrl, `create database ${name}`);
  const url = new URL(serverUrl);
  url.pathname = `/${name}`;
  return {
    url: url.href,
    drop: async () => {
      await query(serverUrl, `drop database ${name} with (force)`);
    },
  };
}

export function testRedisUrl(): string {
  return requiredUrl("TEST_REDIS_URL");
}

/** Runs one statement on a connection of its own, and gives its rows. */
export async function query(url: string, statement: string, values: unknown[] = []): Promise<any[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement, values)).rows;
  } finally {
    await client.end();
  }
}

function requiredUrl(variable: string): string {
  const url = process.env[variable];
  if (!url) throw new Error(`${variable} is not set. Run the tests with \`npm test\`.`);
  return url;
}
