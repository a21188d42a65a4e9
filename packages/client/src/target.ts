import { ContinuityError } from "@agent-continuity/core/errors";
import { bindingAt, readConfig } from "@agent-continuity/home/config";
import { readCredentials } from "@agent-continuity/home/credentials";
import type { ConnectOptions } from "./options.ts";

/** The store that a client talks to. `address` names it, and holds no secret. */
export type Target = { kind: "local"; address: string; databaseUrl: string | undefined } | RemoteTarget;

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
  const databaseUrl = options.local ? undefined : env.DATABASE_URL;
  if (!url) return { kind: "local", address: localAddress(databaseUrl), databaseUrl };

  const address = serverAddress(url);
  const given = options.token || env.AGENT_CONTINUITY_TOKEN;
  const saved = readCredentials(home)[address];
  const caFile = options.caFile || env.AGENT_CONTINUITY_CA_FILE || saved?.ca_file;
  return { kind: "remote", address, token: given ? checkedToken(given) : saved?.token, caFile };
}

function loggedIn(home: string, cwd = process.cwd()): string | undefined {
  return bindingAt(readConfig(home), cwd).server;
}

/** With DATABASE_URL the daemon serves that database, which is another store than the embedded one. */
function localAddress(databaseUrl: string | undefined): string {
  if (!databaseUrl) return "embedded";
  return databaseUrl.replace(/^\w+:\/\/(?:.*@)?/, "postgres://").replace(/\?.*/, "");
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
