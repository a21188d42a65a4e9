// The team server's settings. They come from the environment, and are checked before anything starts.
import { ContinuityError } from "@agent-continuity/core/errors";
import { type NamedDatabase, namedDatabase } from "@agent-continuity/home/named-database";
import * as z from "zod";

function urlSetting(protocol: RegExp, example: string) {
  return z.url({ protocol, error: ({ input }) => (input ? `must be a URL such as ${example}` : "is not set") });
}

function wholeNumber(max: number) {
  const error = `must be a whole number from 0 to ${max}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number().max(max, error));
}

const sharedSettings = z.object({
  REDIS_URL: urlSetting(/^rediss?$/, "redis://host:6379"),
  AGENT_CONTINUITY_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error"], "must be debug, info, warn or error")
    .default("info"),
});

export const workerSettings = sharedSettings.extend({
  /** A worker has no port to ask, so it touches this file while it is healthy. */
  AGENT_CONTINUITY_HEALTH_FILE: z.string().optional(),
});

export const serverSettings = sharedSettings.extend({
  /** Without it nothing is nudged, and workers find new events by their sweep alone. */
  REDIS_URL: sharedSettings.shape.REDIS_URL.optional(),
  AGENT_CONTINUITY_RATE_LIMIT: wholeNumber(1_000_000).default(200),
  /** The names under which browsers reach the page. */
  AGENT_CONTINUITY_HOSTS: z
    .string()
    .regex(/^[\w.,\s-]+$/, "must be host names separated by commas, without a scheme, a port or a path")
    .transform((names) =>
      names
        .toLowerCase()
        .split(/[,\s]+/)
        .filter(Boolean),
    )
    .default([]),
  "--host": z.string().default("127.0.0.1"),
  "--port": wholeNumber(65_535).default(7411),
});

export function readDatabase(env: NodeJS.ProcessEnv): NamedDatabase {
  const database = namedDatabase(env, { orBareName: true });
  if (database) return database;
  throw new ContinuityError("invalid_input", "DATABASE_URL is not set.", {
    hint: "Name the store's Postgres database in it, or in AGENT_CONTINUITY_DATABASE_URL.",
  });
}

/** An empty value counts as none. A refusal never repeats a value, which may hold a password. */
export function readSettings<Schema extends z.ZodObject>(schema: Schema, given: NodeJS.ProcessEnv): z.output<Schema> {
  const result = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value)));
  if (result.success) return result.data;
  const message = result.error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`).join(" ");
  throw new ContinuityError("invalid_input", message, { hint: "docs/team-server.md lists the settings." });
}
