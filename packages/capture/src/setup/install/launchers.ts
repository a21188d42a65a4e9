// Small scripts at a place that is the same for every user. They hold what is this user's own: the paths of Node,
// of this copy of the product, and of the home folder.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { LAUNCHER_FOLDER, OUR_NAME } from "@agent-continuity/agents/settings/commands";
import { readSavedText } from "@agent-continuity/agents/settings/saved-text";
import { ContinuityError } from "@agent-continuity/core/errors";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { installedPath } from "@agent-continuity/home/installation";
import { makeFoldersFor, type Receipts, removeFoldersFor } from "./receipts.ts";
import type { InstallStep } from "./step.ts";

const HEADING = "#!/bin/sh\n# Written by `agent-continuity install`, for agents' hooks, MCP settings and skills.\n";
const QUOTE_IN_QUOTES = String.raw`'\''`;

/** The CLI and the wrappers. */
export function commandNames(): string[] {
  return readdirSync(installedPath("bin")).sort();
}

function launcherScript(name: string, home: string): string {
  return `${HEADING}node=${quoted(process.execPath)}
program=${quoted(installedPath("bin", name))}
[ -n "$AGENT_CONTINUITY_HOME" ] || export AGENT_CONTINUITY_HOME=${quoted(home)}
[ -x "$node" ] || node=node
if [ "$1" = hook ] && ! { [ -f "$program" ] && command -v "$node" >/dev/null; }; then exec cat >/dev/null; fi
exec "$node" "$program" "$@"
`;
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", QUOTE_IN_QUOTES)}'`;
}

export function addLaunchers(userHome: string, home: string, receipts: Receipts): InstallStep[] {
  return commandNames().map((name): InstallStep => {
    const file = path.join(userHome, LAUNCHER_FOLDER, name);
    const { exists, text } = readSavedText(file);
    const script = launcherScript(name, home);
    if (text === script) return { change: { path: file, holds: "launcher", action: "unchanged" } };
    if (exists && !text.startsWith(HEADING)) {
      throw new ContinuityError("conflict", `${file} is in the way of our launcher.`, { hint: "Move it away." });
    }
    return {
      change: { path: file, holds: "launcher", action: exists ? "updated" : "created" },
      perform() {
        makeFoldersFor(receipts, file);
        writeDurably(file, script, { mode: 0o755 });
      },
    };
  });
}

export function removeLaunchers(userHome: string, receipts: Receipts): InstallStep[] {
  return commandNames()
    .map((name) => path.join(userHome, LAUNCHER_FOLDER, name))
    .filter((file) => readSavedText(file).text.startsWith(HEADING))
    .map((file) => ({
      change: { path: file, holds: "launcher", action: "removed" },
      perform() {
        rmSync(file);
        removeFoldersFor(receipts, file);
      },
    }));
}

/** Why hooks would silently do nothing, or null if the launcher leads to a copy of the product. */
export function launcherFault(userHome: string): string | null {
  const file = path.join(userHome, LAUNCHER_FOLDER, OUR_NAME);
  const script = existsSync(file) ? readFileSync(file, "utf8") : "";
  const program = /^program='(.*)'$/m.exec(script)?.[1]?.replaceAll(QUOTE_IN_QUOTES, "'");
  if (program === undefined) return `The launcher that hooks run, ${file}, is missing.`;
  return existsSync(program) ? null : `The launcher that hooks run leads to ${program}, which is gone.`;
}
