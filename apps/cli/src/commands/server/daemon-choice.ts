import type { DaemonChoice } from "@agent-continuity/client/daemon/daemon";
import type { Context } from "../../context.ts";

/** `--local` means the embedded store's daemon, even where DATABASE_URL is set. */
export function daemonChoice({ globals, env }: Context): DaemonChoice {
  return { env: globals.local ? {} : env };
}
