/** Spelt out, since the SDK's types reach this file and must not need Node's. */
type Environment = Record<string, string | undefined>;

/** A Postgres database that the environment names. */
export interface NamedDatabase {
  url: string;
  /** Applications set the bare `DATABASE_URL` for themselves, so that database may not be meant for us. */
  variable: "AGENT_CONTINUITY_DATABASE_URL" | "DATABASE_URL";
}

/** Only what runs or administers a server may ask for the bare name. */
export function namedDatabase(env: Environment, { orBareName = false } = {}): NamedDatabase | undefined {
  const { AGENT_CONTINUITY_DATABASE_URL: ours, DATABASE_URL: bare } = env;
  if (ours) return { url: ours, variable: "AGENT_CONTINUITY_DATABASE_URL" };
  return bare && orBareName ? { url: bare, variable: "DATABASE_URL" } : undefined;
}

/** `env`, changed so that it names this database, or without one none. */
export function naming(database: NamedDatabase | undefined, env: Environment): Environment {
  const { AGENT_CONTINUITY_DATABASE_URL: _ours, DATABASE_URL: _bare, ...others } = env;
  return database ? { ...others, [database.variable]: database.url } : others;
}
