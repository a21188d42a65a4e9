import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { newDatabase } from "./database.ts";
import { appends, appendsWithWorker } from "./groups/appends.ts";
import { busy } from "./groups/busy.ts";
import { coldStart } from "./groups/cold-start.ts";
import { content } from "./groups/content.ts";
import { embedded } from "./groups/embedded.ts";
import { firstImport, wholeHistory } from "./groups/first-import.ts";
import { forks } from "./groups/forks.ts";
import { history } from "./groups/history.ts";
import { largeImport } from "./groups/import.ts";
import { langgraph } from "./groups/langgraph.ts";
import { memory } from "./groups/memory.ts";
import { page } from "./groups/page.ts";
import { processes } from "./groups/processes.ts";
import { redaction } from "./groups/redaction.ts";
import { sessions } from "./groups/sessions.ts";
import { snapshot } from "./groups/snapshot.ts";
import { work } from "./groups/work.ts";
import { type Group, TABLE_HEAD, tableRow } from "./report.ts";

const GROUPS: Record<string, Group> = {
  "first-import": firstImport,
  "whole-history": wholeHistory,
  "cold-start": coldStart,
  busy,
  forks,
  appends,
  worker: appendsWithWorker,
  langgraph,
  history,
  sessions,
  memory,
  processes,
  import: largeImport,
  embedded,
  redaction,
  snapshot,
  content,
  page,
  work,
};
const QUICK_SCALE = 0.1;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { quick: { type: "boolean" } } });
const chosen = (positionals.length > 0 ? positionals : Object.keys(GROUPS)).map((name) => {
  const group = GROUPS[name];
  if (!group) throw new Error(`There is no group ${name}. Choose from: ${Object.keys(GROUPS).join(", ")}.`);
  return group;
});

if (values.quick) console.log("A quick run checks the harness at a tenth of the sizes. Its figures mean nothing.\n");
console.log(TABLE_HEAD);
for (const group of chosen) {
  for (const row of await group(values.quick ? QUICK_SCALE : 1)) console.log(tableRow(row));
}

const { pool } = await newDatabase();
const [postgres] = (
  await pool.query("select current_setting('server_version') as version, current_setting('fsync') as fsync")
).rows;
await pool.end();
const hardware = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`\n${hardware}; Node ${process.versions.node}; Postgres ${postgres.version}, fsync ${postgres.fsync}.`);
