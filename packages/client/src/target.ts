import { ContinuityError } from "@agent-continuity/core/errors";
import { bindingAt, readConfig } from "@agent-continuity/home/config";
import { readCredentials } from "@agent-continuity/home/credentials";
import { type NamedDatabase, namedDatabase } from "@agent-continuity/home/named-database";
import type { ConnectOptions } from "./options.ts";

export const EMBEDDED = "embedded";

/** The store that a client talks to. `address` names it, and holds no secret. */
export type Target = LocalTarget | RemoteTarget;

export interface LocalTarget {
  kind: "local";
  address: string;
  databaseUrl: string | undefined;
  /** Set if the URL came from the bare DATABASE_URL. */
  byBareName?: true;
}

export interface RemoteTarget {
  kind: "remote";
  /** The server's URL. */
  address: string;
  token: string | undefined;
  caFile: string | undefined;
}

/** An option comes first, then the environment, then the login of this repository, then the global one. */
export function chooseTarget(home: string, options: ConnectOptions): Target {
  const { env } = process;
  if (options.local && options.server) {
    throw new ContinuityError("invalid_input", "--local and --server name different stores.", {
      hint: "Give one of them.",
    });
  }
  const url = options.local ? undefined : options.server || env.AGENT_CONTINUITY_URL || loggedIn(home, options.cwd);
  if (!url) return localTarget(options.local ? undefined : namedDatabase(env, { orBareName: options.administers }));

  const address = serverAddress(url);
  const given = options.token || env.AGENT_CONTINUITY_TOKEN;
  const saved = readCredentials(home)[address];
  const caFile = options.caFile || env.AGENT_CONTINUITY_CA_FILE || saved?.ca_file;
  return { kind: "remote", address, token: given ? checkedToken(given) : saved?.token, caFile };
}

function loggedIn(home: string, cwd = process.cwd()): string | undefined {
  return bindingAt(readConfig(home), cwd).server;
}

/** The embedded store, or a database that a local daemon serves. */
export function localTarget(database: NamedDatabase | undefined): LocalTarget {
  if (!database) return { kind: "local", address: EMBEDDED, databaseUrl: undefined };
  const address = database.url.replace(/^\w+:\/\/(?:.*@)?/, "postgres://").replace(/\?.*/, "");
  return {
    kind: "local",
    address,
    databaseUrl: database.url,
    ...(database.variable === "DATABASE_URL" && { byBareName: true }),
  };
}

export function databaseOf({ databaseUrl: url, byBareName }: LocalTarget): NamedDatabase | undefined {
  return url ? { url, variable: byBareName ? "DATABASE_URL" : "AGENT_CONTINUITY_DATABASE_URL" } : undefined;
}

/** One spelling for each server: its origin and path prefix, without a closing slash. */
export function serverAddress(typed: string): string {
  const url = URL.canParse(typed) ? new URL(typed) : null;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new ContinuityError("invalid_input", "A server's URL must start with https:// or http://.");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new ContinuityError(
      "invalid_input",
      "A server's URL cannot have a user, a password, a query or a fragment.",
      {
        hint: "The token goes to `agent-continuity login`, or in AGENT_CONTINUITY_TOKEN.",
      },
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function checkedToken(given: string): string {
  const token = given.trim();
  if (/^[\x21-\x7e]{1,4096}$/.test(token)) return token;
  throw new ContinuityError("invalid_input", "The token has characters that no token has.", { hint: "Copy it again." });
}

/** Whether the token and the history would cross a network unencrypted. */
export function isExposed({ address }: Target): boolean {
  if (!address.startsWith("http:")) return false;
  return !/^(?:localhost|.+\.localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(address).hostname);
}
