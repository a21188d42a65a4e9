import {
  type Client,
  connect,
  defineProfile,
  forkInStore,
  Individual,
  loadFromStore,
  migrateInStore,
  migration,
  savedClass,
  saveToStore,
} from "@agent-continuity/client/sdk";
import * as z from "zod";
import { type Gateway, gatewayTo, jsonAnswer } from "../support/gateway.ts";
import { useProduct } from "../support/product.ts";

class Counter {
  count = 7;
}

const classes = {
  Counter: savedClass(Counter, { fields: { count: z.int() }, inheritance: { count: { reset: () => 0 } } }),
};
const definition = { name: "counter", version: "1", sourceHash: "a", root: Counter, classes };
const profile = defineProfile(definition);
const doubled = migration(profile, (old) => Object.assign(old, { count: old.count * 2 }));
const nextProfile = defineProfile({ ...definition, version: "2", migrations: [doubled] });
const snapshot = new Individual(profile, new Counter()).capture();

const product = useProduct();
let gateway: Gateway;
let client: Client;
let session_id: string;

beforeAll(async () => {
  gateway = await gatewayTo(product);
  client = connect({ home: `${product.root}/sdk`, server: gateway.url, timeoutMs: 120_000 });
});
afterAll(() => gateway.close());
beforeEach(async () => {
  gateway.treat = () => "pass";
  ({ session_id } = await client.createSession({ title: "Count" }));
});

test("a fork is on record, on a branch of its own, and forking again makes no second one", async () => {
  const parent = await saveToStore(client, { session_id }, snapshot);
  const fork = await forkInStore(client, profile, parent, "heir");
  const again = await forkInStore(client, profile, parent, "heir");

  expect(fork.individual.state.count).toBe(0);
  expect(again.snapshot).toEqual(fork.snapshot);
  expect((await client.listSnapshots({ session_id })).snapshots).toEqual([parent]);
  expect((await product.log(session_id, ["--branch", "heir"])).slice(-2)).toMatchObject([
    { type: "branch.created", reason: "snapshot", snapshot_id: parent.snapshot_id },
    { type: "snapshot.saved", parent_snapshot_id: parent.snapshot_id, sha256: fork.snapshot.sha256 },
  ]);
});

test("a migration adds a snapshot that names the old one, which still loads", async () => {
  const old = await saveToStore(client, { session_id }, snapshot);
  await expect(loadFromStore(client, nextProfile, old)).rejects.toMatchObject({ reason: "migration_required" });
  const migrated = await migrateInStore(client, nextProfile, old);

  expect(migrated).toMatchObject({ parent_snapshot_id: old.snapshot_id, profile_version: "2" });
  expect((await loadFromStore(client, nextProfile, migrated)).state.count).toBe(14);
  expect((await loadFromStore(client, profile, old)).state.count).toBe(7);
});

test("a snapshot that only the log calls terminal is terminal, also once migrated", async () => {
  const last = await saveToStore(client, { session_id }, { ...snapshot, terminal: true });
  const migrated = await migrateInStore(client, nextProfile, last);

  expect((await loadFromStore(client, profile, last)).terminal).toBe(true);
  expect((await loadFromStore(client, nextProfile, migrated)).terminal).toBe(true);
  await expect(forkInStore(client, profile, last, "heir")).rejects.toMatchObject({ reason: "terminal" });
  await expect(client.createBranch({ session_id, name: "heir", snapshot_id: last.snapshot_id })).rejects.toMatchObject({
    code: "conflict",
  });
});

test("a server that sends other bytes under the right hash is found out", async () => {
  const saved = await saveToStore(client, { session_id }, snapshot);
  gateway.treat = () => jsonAnswer({ ...saved, content_base64: btoa("{}") });

  await expect(loadFromStore(client, profile, saved)).rejects.toMatchObject({ code: "integrity_failure" });
});
