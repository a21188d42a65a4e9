import type { DaemonChoice } from "@agent-continuity/client/daemon/daemon";
import { namedDatabase } from "@agent-continuity/home/named-database";
import type { Context } from "../../context.ts";

/** `--local` means the embedded store's daemon, even where the environment names a database. */
export function daemonChoice({ globals, env }: Context): DaemonChoice {
  return { database: globals.local ? undefined : namedDatabase(env) };
}
