import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { childService, findProgram } from "./service.mjs";

export function findRedis() {
  return findProgram("redis-server") ?? findProgram("valkey-server");
}

/**
 * A private Redis on loopback. Undefined if Redis is not installed.
 * @param {import("./service.mjs").Settings} settings
 */
export function localRedis({ folder, port, password }) {
  const program = findRedis();
  if (!program) return undefined;

  // Nothing is saved: the queue holds only hints, which the sweep makes again.
  const settings = [
    "bind 127.0.0.1",
    `port ${port}`,
    `requirepass ${password}`,
    "maxmemory-policy noeviction",
    'save ""',
  ];
  const file = path.join(folder, "redis.conf");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(file, `${settings.join("\n")}\n`, { mode: 0o600 });
  return {
    url: `redis://:${password}@127.0.0.1:${port}`,
    ...childService({ program, args: [file], options: { cwd: folder }, ready: /Ready to accept connections/ }),
  };
}
