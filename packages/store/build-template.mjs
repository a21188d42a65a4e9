// Runs initdb once, at build time, so that a first start only has to unpack its result.
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";
import { createTar } from "nanotar";

/** @param {string} folder */
async function initialise(folder) {
  const postgres = await PGlite.create(folder);
  // The template databases are two thirds of the files, and nothing will ever be copied from them.
  const { rows } = await postgres.query("delete from pg_database where datistemplate returning oid");
  await postgres.close();
  for (const { oid } of rows) rmSync(path.join(folder, "base", String(oid)), { recursive: true });
}

/** @param {string} folder */
function pack(folder) {
  const entries = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const file = path.join(folder, name);
    return statSync(file).isDirectory() ? { name } : { name, data: readFileSync(file) };
  });
  return gzipSync(createTar(entries));
}

const scratch = mkdtempSync(path.join(tmpdir(), "pglite-template-"));
try {
  await initialise(scratch);
  const target = new URL("dist/pglite-template.tar.gz", import.meta.url);
  const draft = new URL(`${target.href}.${process.pid}`);
  mkdirSync(new URL(".", target), { recursive: true });
  writeFileSync(draft, pack(scratch));
  renameSync(draft, target);
} finally {
  rmSync(scratch, { recursive: true });
}
