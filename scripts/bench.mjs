// `npm run bench [-- GROUP… --quick]`: sets the checkout and the peers up, starts a private Postgres and Redis, and measures.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { localPostgres } from "../infra/local/postgres.mjs";
import { localRedis } from "../infra/local/redis.mjs";
import { freePort, INSTALL_ADVICE, newPassword } from "../infra/local/service.mjs";
import { runNode } from "./run-child.mjs";
import { root, setUp } from "./set-up.mjs";

setUp();
const peers = path.join(root, "bench/peers");
if (!existsSync(path.join(peers, "node_modules"))) {
  execFileSync("npm", ["ci", "--ignore-scripts", "--prefix", peers], { stdio: ["ignore", 2, 2] });
}
const { bundle } = await import("./bundle.mjs");
const outdir = path.join(root, "bench/dist");
await bundle({
  format: "esm",
  entryPoints: [path.join(root, "bench/main.ts")],
  outdir,
  external: ["pg", "playwright-core", "undici"],
});

const folder = mkdtempSync(path.join(tmpdir(), "continuity-bench-"));
// As root, Postgres runs as another user, who must be able to enter.
chmodSync(folder, 0o755);
/** @param {string} name */
const settings = async (name) => ({ folder: path.join(folder, name), port: await freePort(), password: newPassword() });
const [postgres, redis] = [localPostgres(await settings("postgres")), localRedis(await settings("redis"))];
try {
  if (!postgres || !redis) throw new Error(`The benchmarks need Postgres and Redis. ${INSTALL_ADVICE}`);
  await Promise.all([postgres.start(), redis.start()]);
  const env = { ...process.env, BENCH_DATABASE_URL: postgres.url, BENCH_REDIS_URL: redis.url };
  process.exitCode = await runNode([path.join(outdir, "main.mjs"), ...process.argv.slice(2)], { env });
} finally {
  await Promise.all([postgres?.stop(), redis?.stop()]);
  rmSync(folder, { recursive: true, force: true });
}
