import { shellWord } from "@agent-continuity/core/text/shell-word";

/** Installs the server's own version from the server, and logs in. npm 12 takes no URL without `--allow-remote`. */
export function installLine(serverUrl: string, version: string): string {
  const tarball = shellWord(`${serverUrl}/cli/agent-continuity-${version}.tgz`);
  return `npm install --global --allow-remote=all ${tarball} && agent-continuity login ${shellWord(serverUrl)} --global`;
}
