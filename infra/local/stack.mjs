// `npm run stack`: the team's server from the installed Postgres and Redis, until Ctrl-C.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { localPostgres } from "./postgres.mjs";
import { localRedis } from "./redis.mjs";
import { childService, freePort, INSTALL_ADVICE, newPassword } from "./service.mjs";

/** @import { OutputListener, Service } from "./service.mjs" */

const commandLine = fileURLToPath(new URL("../../bin/agent-continuity", import.meta.url));
/** @type {Service[]} */
const running = [];

function readOptions() {
  // Under root, Postgres runs as another user, who cannot enter root's home.
  const parent = process.getuid?.() === 0 ? "/var/lib" : path.join(homedir(), ".agents/data");
  const { values } = parseArgs({
    options: {
      data: { type: "string", default: path.join(parent, "agent-continuity-stack") },
      host: { type: "string", default: "127.0.0.1" },
      port: { type: "string", default: "7411" },
    },
  });
  return { ...values, data: path.resolve(process.env.INIT_CWD ?? "", values.data) };
}

/**
 * The ports and the password are chosen once, so that the database's URL stays the same from one start to the next.
 * @param {string} data
 * @returns {Promise<{ password: string, postgres_port: number, redis_port: number }>}
 */
async function readSecrets(data) {
  const file = path.join(data, "secrets.json");
  if (!existsSync(file)) {
    mkdirSync(data, { recursive: true, mode: 0o711 });
    const secrets = { password: newPassword(), postgres_port: await freePort(), redis_port: await freePort() };
    writeFileSync(file, JSON.stringify(secrets), { mode: 0o600 });
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/** @param {Service} service */
async function start(service) {
  running.unshift(service);
  await service.start();
}

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 * @param {RegExp} ready
 * @param {OutputListener} onOutput
 */
function productService(args, env, ready, onOutput) {
  // In a process group of its own, so that Ctrl-C reaches only us, and we stop things in order.
  return childService({
    program: process.execPath,
    args: [commandLine, ...args],
    options: { env, detached: true },
    ready,
    onOutput,
  });
}

/**
 * Makes an admin's token, unless the store already has tokens.
 * @param {string} data
 * @param {NodeJS.ProcessEnv} env
 */
function firstToken(data, env) {
  /** @param {string[]} args */
  const run = (...args) =>
    JSON.parse(
      execFileSync(process.execPath, [commandLine, "--home", path.join(data, "home"), ...args], {
        env,
        cwd: "/",
        encoding: "utf8",
      }),
    );
  try {
    if (run("admin", "token-list").tokens.length > 0) return null;
    return run("admin", "token-create", "--user", userInfo().username, "--role", "admin").token;
  } finally {
    run("daemon", "stop");
  }
}

/** @param {ReturnType<typeof readOptions>} options */
async function bringUp({ data, host, port }) {
  const { password, postgres_port, redis_port } = await readSecrets(data);
  const postgres = localPostgres({ folder: path.join(data, "postgres"), port: postgres_port, password });
  const redis = localRedis({ folder: path.join(data, "redis"), port: redis_port, password });
  if (!postgres || !redis) throw new Error(`${postgres ? "Redis" : "Postgres"} is not installed. ${INSTALL_ADVICE}`);
  await start(postgres);
  await start(redis);

  const { AGENT_CONTINUITY_URL: _remote, ...inherited } = process.env;
  const env = { ...inherited, AGENT_CONTINUITY_DATABASE_URL: postgres.url, REDIS_URL: redis.url };
  /** @type {string | undefined} */
  let url;
  /** @type {OutputListener} */
  const passOn = (text) => {
    url ??= /"url":"([^"]+)"/.exec(text)?.[1];
    process.stderr.write(text);
  };
  await start(productService(["serve", "--host", host, "--port", port], env, /"listening"/, passOn));
  await start(productService(["worker"], env, /"working"/, passOn));
  console.log(JSON.stringify({ url, token: firstToken(data, env), data }));
}

const interrupted = new Promise((resolve) => {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve(0));
});
try {
  await bringUp(readOptions());
  process.exitCode = await Promise.race([interrupted, ...running.map((service) => service.ended().then(() => 1))]);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  for (const service of running) await service.stop();
}
