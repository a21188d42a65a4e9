import { type Client, connect, type ConnectOptions } from "@agent-continuity/client/client";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { resolveHome } from "@agent-continuity/home/paths";

export interface GlobalOptions {
  home?: string;
  server?: string;
  local?: boolean;
  format: "json" | "text";
  pretty?: boolean;
}

/** Everything of the outside world that a command needs. */
export interface Context {
  readonly globals: GlobalOptions;
  readonly home: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Connects on first use, to the store that the global options and the login choose. */
  readonly client: Client;
  /** Makes `client` the embedded store's, for a session that is kept there under a login. */
  turnTo(client: Client): void;
  /** A client of its own, such as one that never waits for the daemon. */
  connect(options: ConnectOptions): Client;
  /** Writes a line to standard output, and waits while its reader is behind. */
  print(line: string): Promise<void>;
  /** A remark on standard error. */
  warn(message: string): void;
  /** A line on standard error that the next one replaces, on a terminal only. An empty one clears it. */
  progress(message: string): void;
}

export function createContext(
  globals: GlobalOptions,
  { administers }: Pick<ConnectOptions, "administers"> = {},
): Context {
  const home = resolveHome(globals.home);
  const cwd = process.cwd();
  const { progress, warn } = remarks();
  const { server, local } = globals;
  const connectWith = (options: ConnectOptions) =>
    connect({ home, cwd, server, local, administers, onWarning: warn, ...options });
  let client: Client | undefined;
  return {
    globals,
    home,
    cwd,
    env: process.env,
    get client() {
      return (client ??= connectWith({}));
    },
    turnTo(other) {
      client = other;
    },
    connect: connectWith,
    print(line) {
      progress("");
      return new Promise((resolve) => process.stdout.write(`${line}\n`, () => resolve()));
    },
    warn,
    progress,
  };
}

function remarks(): { warn: (message: string) => void; progress: (message: string) => void } {
  let showing = false;
  const progress = (message: string) => {
    if ((message === "" && !showing) || !process.stderr.isTTY) return;
    showing = message !== "";
    process.stderr.write(`\r\x1b[K${forTerminal(message).slice(0, (process.stderr.columns || 80) - 1)}`);
  };
  const warn = (message: string) => {
    progress("");
    process.stderr.write(`${forTerminal(message)}\n`);
  };
  return { progress, warn };
}
