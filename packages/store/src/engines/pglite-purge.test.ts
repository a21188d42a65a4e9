import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { termOf } from "@agent-continuity/core/search/terms";
import { sql } from "kysely";
import type { Engine } from "../engine.ts";
import { randomHex } from "../random.ts";
import { openStore } from "../open-store.ts";
import { addArtifact } from "../testing/rich-session.ts";
import { startTask, TestStore, textsOf } from "../testing/test-store.ts";
import { keepUp } from "./pglite-upkeep.ts";
import { openPglite } from "./pglite.ts";

const scratch = fs.mkdtempSync(path.join(tmpdir(), "purge-"));
const folder = path.join(scratch, "store");
let engine: Engine;
let t: TestStore;

async function storeOn(opened: Engine) {
  const store = new TestStore();
  store.store = await openStore(opened);
  store.alice = await store.user("alice");
  return store;
}

beforeAll(async () => {
  engine = await openPglite({ folder });
  t = await storeOn(engine);
});

afterAll(async () => {
  await t.close();
  fs.rmSync(scratch, { recursive: true });
});

/** Random, so that Postgres cannot compress it out of sight. */
const noise = (pieces: number) => Array.from({ length: pieces }, randomHex).join("");
const newSecret = () => `z${randomHex().slice(0, 14)}9`;

function filesHolding(root: string, wanted: string | Buffer): string[] {
  return fs
    .readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => fs.statSync(path.join(root, name)).isFile())
    .filter((name) => fs.readFileSync(path.join(root, name)).includes(wanted));
}

/** A session with the secret in a row, an index, TOAST, a blob, a checkpoint, the search index and the statistics. */
async function plant(secret: string) {
  const task = await startTask(t.alice, {}, { title: `Use ${secret}` });
  const { session_id } = task;
  await task.say(`Never tell ${secret}`, `Never tell ${secret}`, `${noise(300)} ${secret} ${noise(300)}`, "The end");
  await t.alice.createBranch({ session_id, name: secret });
  await addArtifact(t.alice, session_id, `${noise(300)} ${secret}`);
  await t.runJobs();
  await sql`analyze`.execute(t.store.db);
  await sql`checkpoint`.execute(t.store.db);
  return session_id;
}

test.each(["erase", "deleteSession"] as const)("after %s, no file holds the text", async (operation) => {
  const secret = newSecret();
  const session_id = await plant(secret);
  const term = Buffer.from(Int32Array.of(termOf(secret)).buffer);
  const fileOf = async (relation: string) =>
    (await sql<{ file: string }>`select pg_relation_filepath(${relation}) as file`.execute(t.store.db)).rows[0]!.file;
  const places = await Promise.all(["events", "branches_session_id_name_key", "pg_statistic"].map(fileOf));
  expect(filesHolding(folder, secret)).toEqual(expect.arrayContaining([...places, expect.stringMatching(/^pg_wal/)]));
  expect(filesHolding(folder, term)).toContain(await fileOf("passages_by_term"));

  const input = { session_id, apply: true, ...(operation === "erase" && { text: secret }) };
  expect(await t.alice[operation](input)).toMatchObject({ warning: null });

  expect(filesHolding(folder, secret)).toEqual([]);
  // Four bytes would turn up by chance somewhere in the whole folder.
  const index = await Promise.all(["passages", "passages_by_term"].map(fileOf));
  expect(filesHolding(folder, term).filter((file) => index.includes(file))).toEqual([]);
});

test("a purge that was put off is done by upkeep, and only once", async () => {
  const secret = newSecret();
  const session_id = await plant(secret);
  const busy = await t.user("alice", {}, { ...t.store, purge: () => engine.purge!(0) });
  expect((await busy.erase({ session_id, text: secret, apply: true })).warning).toMatch(/in the background/);
  expect(filesHolding(folder, secret)).not.toEqual([]);

  await keepUp(engine);

  expect(filesHolding(folder, secret)).toEqual([]);
  expect(await engine.purge!(0)).toBe(true);
});

test("a kill during a purge loses nothing, and leaves nothing that a later erasure would miss", async () => {
  const [first, second] = [newSecret(), newSecret()];
  const session_id = await plant(first);
  const later = await plant(second);
  const unpurged = await t.user("alice", {}, { ...t.store, purge: undefined });
  await unpurged.erase({ session_id, text: first, apply: true });
  await sql`checkpoint`.execute(t.store.db);

  // The folder as a kill would leave it: once a table's uncommitted copy has the text, and at every so many writes.
  const every = Number(process.env.KILL_EVERY ?? 600);
  const images: string[] = [];
  const { writeSync } = fs;
  let writes = 0;
  let sawCopy = false;
  const oldFiles = new Set(filesHolding(folder, "").map((name) => fs.statSync(path.join(folder, name)).ino));
  fs.writeSync = ((descriptor: number, bytes: Uint8Array, offset: number, length: number, position: number) => {
    const written = writeSync(descriptor, bytes, offset, length, position);
    const isNewFile = !oldFiles.has(fs.fstatSync(descriptor).ino);
    const isCopy =
      !sawCopy && isNewFile && Buffer.from(bytes.buffer, bytes.byteOffset + offset, length).includes(second);
    sawCopy ||= isCopy;
    if (++writes % every === 0 || isCopy) {
      images.push(path.join(scratch, `killed-${writes}`));
      fs.cpSync(folder, images.at(-1)!, { recursive: true });
    }
    return written;
  }) as typeof writeSync;
  await engine.purge!().finally(() => (fs.writeSync = writeSync));

  expect(images.length).toBeGreaterThan(1);
  for (const image of images) {
    const reopened = await openPglite({ folder: image });
    const recovered = await storeOn(reopened);
    await keepUp(reopened);
    expect(filesHolding(image, first)).toEqual([]);
    await recovered.alice.erase({ session_id: later, text: second, apply: true });
    expect(filesHolding(image, second)).toEqual([]);
    expect(await textsOf(recovered.alice, session_id, "main")).toContain("The end");
    expect(await recovered.alice.verify({})).toMatchObject({ valid: true });
    await recovered.close();
    fs.rmSync(image, { recursive: true });
  }
}, 600_000);
