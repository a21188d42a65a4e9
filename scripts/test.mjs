// `npm test [-- JEST ARGUMENTS]`: sets the checkout up, starts a private Postgres and Redis, and runs jest.
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { localPostgres } from "../infra/local/postgres.mjs";
import { localRedis } from "../infra/local/redis.mjs";
import { freePort, INSTALL_ADVICE, newPassword } from "../infra/local/service.mjs";
import { runNode } from "./run-child.mjs";
import { root, setUp } from "./set-up.mjs";

const SERVICES = [
  { name: "Postgres", variable: "TEST_DATABASE_URL", find: localPostgres },
  { name: "Redis", variable: "TEST_REDIS_URL", find: localRedis },
];

/** @type {import("../infra/local/service.mjs").Service[]} */
const started = [];

/**
 * Starts each service that no variable names, and gives the names of those that are not installed.
 * @param {string} folder
 */
async function startServices(folder) {
  const missing = [];
  for (const { name, variable, find } of SERVICES.filter(({ variable }) => !process.env[variable])) {
    const service = find({ folder: path.join(folder, name), port: await freePort(), password: newPassword() });
    if (service) {
      await service.start();
      started.push(service);
      process.env[variable] = service.url;
    } else {
      missing.push(name);
    }
  }
  return missing;
}

/** @param {string} report */
async function runJest(report) {
  const jest = ["--experimental-vm-modules", "--no-warnings", "node_modules/jest/bin/jest.js"];
  const exitCode = await runNode([...jest, "--json", `--outputFile=${report}`, ...process.argv.slice(2)], {
    cwd: root,
  });
  const counts = existsSync(report) ? JSON.parse(readFileSync(report, "utf8")) : {};
  const failed = (counts.numFailedTests ?? 0) + (counts.numRuntimeErrorTestSuites ?? 0);
  return {
    passed: counts.numPassedTests ?? 0,
    skipped: counts.numPendingTests ?? 0,
    failed: failed || Math.sign(exitCode),
  };
}

setUp();
const scratch = mkdtempSync(path.join(tmpdir(), "continuity-services-"));
// Under root, Postgres runs as another user, who must be able to pass through.
chmodSync(scratch, 0o711);
try {
  const missing = await startServices(scratch);
  const { passed, skipped, failed } = await runJest(path.join(scratch, "report.json"));
  if (missing.length > 0) {
    console.error(`\nSkipped ${skipped} tests, because ${missing.join(" and ")} could not be found. ${INSTALL_ADVICE}`);
    console.error("Or name running servers in TEST_DATABASE_URL and TEST_REDIS_URL. In CI, this is a failure.\n");
  }
  const failures = failed + (process.env.CI ? missing.length : 0);
  console.log(`${passed} passed, ${failures} failed`);
  process.exitCode = Math.sign(failures);
} finally {
  await Promise.all(started.map((service) => service.stop()));
  rmSync(scratch, { recursive: true, force: true });
}
