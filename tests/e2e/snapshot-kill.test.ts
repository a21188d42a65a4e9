import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, watch } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { useProduct } from "../support/product.ts";

const product = useProduct("embedded");
const sha256Of = (file: string) => createHash("sha256").update(readFileSync(file)).digest("hex");

/** Saves one snapshot after another through the built SDK, each in a file named by its hash. */
const SAVER = `
  import * as z from "zod";
  import { defineProfile, Individual, savedClass, saveToFile } from "./packages/client/dist/sdk.mjs";

  class Hoard { turn = 0; store = new Uint8Array(4_000_000); }
  const classes = { Hoard: savedClass(Hoard, { fields: { turn: z.int(), store: z.instanceof(Uint8Array) } }) };
  const hoard = new Individual(defineProfile({ name: "hoard", version: "1", sourceHash: "a", root: Hoard, classes }), new Hoard());
  for (;;) {
    hoard.turn((state) => state.turn++);
    const snapshot = hoard.capture();
    saveToFile(process.argv[1] + "/" + snapshot.sha256, snapshot);
  }`;

/** Kills the saver as it starts on its third file or a later one, and gives the folder. */
async function killWhileSaving(): Promise<string> {
  const folder = mkdtempSync(path.join(product.root, "saves-"));
  const started = new Set<string | null>();
  const watcher = watch(folder, (_, name) => {
    if (name?.startsWith(".") && started.add(name).size >= 3) saver.kill("SIGKILL");
  });
  const saver = spawn(process.execPath, ["--input-type=module", "-e", SAVER, folder], {
    cwd: installedPath(),
    stdio: "inherit",
  });
  const [, signal] = await once(saver, "exit");
  watcher.close();
  expect(signal).toBe("SIGKILL");
  return folder;
}

test("kill -9 while saving to a file leaves the earlier ones whole, and no other that looks like a snapshot", async () => {
  // Only a kill that leaves a draft behind has landed inside a save.
  for (let interrupted = false; !interrupted;) {
    const folder = await killWhileSaving();
    const names = readdirSync(folder);
    const visible = names.filter((name) => !name.startsWith("."));

    expect(visible.length).toBeGreaterThanOrEqual(2);
    expect(visible.map((name) => sha256Of(path.join(folder, name)))).toEqual(visible);
    interrupted = names.length > visible.length;
  }
});

test("kill -9 of the store while it writes a snapshot leaves every listed one whole", async () => {
  const { session_id } = await product.json(["create", "--title", "Hoard"]);
  const saveArgs = (file: string) => [
    "snapshot-save",
    session_id,
    "--input-file",
    file,
    "--profile",
    "p",
    "--profile-version",
    "1",
  ];
  const earlier = await product.json(saveArgs(product.write("earlier", randomBytes(100_000))));
  const { pid } = await product.json(["daemon", "status"]);

  const walFolder = readdirSync(product.home, { recursive: true, encoding: "utf8" }).find((name) =>
    name.endsWith("pg_wal"),
  )!;
  const watcher = watch(path.join(product.home, walFolder));
  const saving = product.run(saveArgs(product.write("later", randomBytes(12_000_000))));
  await once(watcher, "change");
  process.kill(pid, "SIGKILL");
  watcher.close();
  await saving;

  const { snapshots } = await product.json(["snapshot-list", session_id]);
  expect(snapshots[0]).toEqual(earlier);
  for (const { snapshot_id, sha256 } of snapshots) {
    const loaded = await product.json(["snapshot-load", snapshot_id, "--expect-hash", sha256, "--output", snapshot_id]);
    expect(sha256Of(loaded.path)).toBe(sha256);
  }
  expect((await product.json(["verify", session_id])).valid).toBe(true);
});
