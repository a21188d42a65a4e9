import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { childService, findProgram } from "./service.mjs";

export function findPostgres() {
  return findProgram("postgres", packagedFolders());
}

/**
 * A private Postgres on loopback, with its data in `folder`. Undefined if Postgres is not installed.
 * @param {import("./service.mjs").Settings} settings
 */
export function localPostgres({ folder, port, password }) {
  const program = findPostgres();
  if (!program) return undefined;

  const initdb = path.join(path.dirname(realpathSync(program)), "initdb");
  const data = path.join(folder, "data");
  const options = { ...unprivilegedUser(), cwd: "/", env: { PATH: process.env.PATH, LC_ALL: "C" } };
  if (!existsSync(data)) initialise(initdb, data, password, options);
  const settings = ["listen_addresses=127.0.0.1", `port=${port}`, "unix_socket_directories=", "max_connections=200"];
  const args = ["-D", data, ...settings.flatMap((setting) => ["-c", setting])];
  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    // SIGINT is the fast shutdown, which does not wait for clients to leave.
    ...childService({ program, args, options, ready: /ready to accept connections/, stopSignal: "SIGINT" }),
  };
}

/**
 * @param {string} initdb
 * @param {string} data
 * @param {string} password
 * @param {import("node:child_process").ExecFileSyncOptions} options
 */
function initialise(initdb, data, password, options) {
  const folder = path.dirname(data);
  const passwordFile = path.join(folder, "password");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(passwordFile, password, { mode: 0o600 });
  if (options.uid && options.gid !== undefined)
    for (const owned of [folder, passwordFile]) chownSync(owned, options.uid, options.gid);
  const settings = ["--username=postgres", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"];
  execFileSync(initdb, ["-D", data, `--pwfile=${passwordFile}`, ...settings], { ...options, stdio: "pipe" });
  rmSync(passwordFile);
}

/** Debian, Red Hat and Homebrew keep Postgres off the PATH. The newest version comes first. */
function packagedFolders() {
  const places = {
    "/usr/lib/postgresql": /^\d/,
    "/usr": /^pgsql-/,
    "/opt/homebrew/opt": /^postgresql/,
    "/usr/local/opt": /^postgresql/,
  };
  return Object.entries(places)
    .filter(([parent]) => existsSync(parent))
    .flatMap(([parent, pattern]) =>
      readdirSync(parent)
        .filter((name) => pattern.test(name))
        .map((name) => path.join(parent, name, "bin")),
    )
    .sort((one, other) => other.localeCompare(one, "en", { numeric: true }));
}

/** Postgres refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return {};
  /** @param {string} flag */
  const idOf = (flag) => Number(execFileSync("sh", ["-c", `id ${flag} postgres 2>/dev/null || id ${flag} nobody`]));
  return { uid: idOf("-u"), gid: idOf("-g") };
}
