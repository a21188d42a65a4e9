// What `npm run relay [-- JEST ARGUMENTS]` runs inside the sandbox: a private Postgres, and the relay's scenarios.
import { mkdtempSync } from "node:fs";
import { localPostgres } from "../../infra/local/postgres.mjs";
import { freePort, INSTALL_ADVICE, newPassword } from "../../infra/local/service.mjs";
import { runNode } from "../../scripts/run-child.mjs";

const folder = `${mkdtempSync("/tmp/relay-")}/postgres`;
const postgres = localPostgres({ folder, port: await freePort(), password: newPassword() });
if (!postgres) throw new Error(`The team's server needs Postgres. ${INSTALL_ADVICE}`);

await postgres.start();
process.env.TEST_DATABASE_URL = postgres.url;
const jest = [
  "--experimental-vm-modules",
  "--no-warnings",
  "node_modules/jest/bin/jest.js",
  "--runInBand",
  "--verbose",
];
process.exitCode = await runNode([...jest, ...process.argv.slice(2), "--testMatch=**/*.relay.ts"], {});
await postgres.stop();
