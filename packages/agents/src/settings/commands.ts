// The commands that agents run. A team may commit them, so they hold no path of this user's, and they do nothing for a
// colleague who has not installed us.
import type { Scope } from "./agent-settings.ts";

export const OUR_NAME = "agent-continuity";

/** Under the user's home. `install` puts launchers there, since an agent's PATH may have neither the CLI nor Node. */
export const LAUNCHER_FOLDER = ".agents/bin";

const LAUNCHER = `~/${LAUNCHER_FOLDER}/${OUR_NAME}`;

/** In a repository: the MCP server that runs for a colleague who has no launcher. */
export const STAND_IN = `.agents/${OUR_NAME}-idle-mcp.sh`;

export function hookCommand(agent: string): string {
  // An agent may report a hook that exits without reading its input.
  return `test -x ${LAUNCHER} || exec cat >/dev/null; exec ${LAUNCHER} hook ${agent}`;
}

export function isOurHook(command: unknown): boolean {
  return typeof command === "string" && command.includes(`${LAUNCHER} hook `);
}

export function mcpCommand({ project }: Pick<Scope, "project">): { command: string; args: string[] } {
  const ours = `exec ${LAUNCHER} "$@"`;
  const standIn = `"$(git rev-parse --show-cdup)${STAND_IN}"`;
  const script = project === null ? ours : `test -x ${LAUNCHER} || exec sh ${standIn}; ${ours}`;
  return { command: "sh", args: ["-c", script, OUR_NAME, "mcp"] };
}

/** A server of the same name that the user set up by hand is theirs. */
export function isOurServer(entry: unknown): boolean {
  return JSON.stringify(entry ?? null).includes(LAUNCHER);
}
