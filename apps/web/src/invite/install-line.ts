/** Installs the server's own version from the server, and logs in. npm 12 takes no URL without `--allow-remote`. */
export function installLine(serverUrl: string, version: string): string {
  const tarball = shellWord(`${serverUrl}/cli/agent-continuity-${version}.tgz`);
  return `npm install --global --allow-remote=all ${tarball} && agent-continuity login ${shellWord(serverUrl)} --global`;
}

/** The server's path is whatever the address bar holds. */
function shellWord(text: string): string {
  return /^[\w%+./:-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
