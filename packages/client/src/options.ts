export interface ConnectOptions {
  /** By default AGENT_CONTINUITY_HOME, else ~/.agents/data/agent-continuity. */
  home?: string | undefined;
  /** A team's server. By default AGENT_CONTINUITY_URL, else the one logged in to, else the embedded store. */
  server?: string | undefined;
  /** By default AGENT_CONTINUITY_TOKEN, else the one that `login` saved for the server. */
  token?: string | undefined;
  /** A PEM file with a private certificate authority. By default AGENT_CONTINUITY_CA_FILE, else the login's. */
  caFile?: string | undefined;
  /** Use the embedded store, whatever the environment and the login say. */
  local?: boolean | undefined;
  /** For a program that administers a server: the bare DATABASE_URL then names a store too. */
  administers?: boolean | undefined;
  /** The folder whose repository's login counts. */
  cwd?: string | undefined;
  /** With `false`, a daemon that is still starting counts as an outage: durable writes spool, and all else fails. */
  waitForDaemon?: boolean | undefined;
  /** Gives up on any request after this long. By default AGENT_CONTINUITY_TIMEOUT_MS, else see docs/sdk.md. */
  timeoutMs?: number | undefined;
  onWarning?: ((message: string) => void) | undefined;
}
