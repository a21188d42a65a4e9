import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { installedPath } from "@agent-continuity/home/installation";
import { ENGINES, useProduct } from "@agent-continuity/tests/product";

// Never make this fixture again: it stands for the backups that users of format version 1 have.
const BACKUP = installedPath("tests/fixtures/backup-v1/backup.jsonl.gz");
const expected = JSON.parse(readFileSync(installedPath("tests/fixtures/backup-v1/expected.json"), "utf8"));

describe.each(ENGINES)("a backup of format version 1, on the %s engine", (engine) => {
  const product = useProduct(engine);

  test("opens whole", async () => {
    const { session_id, branches, log, snapshot } = expected;
    await product.json(["restore", BACKUP]);
    expect((await product.json(["verify"])).valid).toBe(true);
    expect((await product.json(["branch-list", session_id])).branches).toMatchObject(branches);
    expect(await product.log(session_id, ["--branch", "main"])).toMatchObject(log);
    expect(await product.text(["resume", session_id, "--branch", "main"])).toContain("Fix the cart total.");

    const { path } = await product.json([
      "snapshot-load",
      snapshot.snapshot_id,
      "--expect-hash",
      snapshot.sha256,
      "--output",
      "state",
    ]);
    expect(readFileSync(path, "utf8")).toBe("private state");
  });
});

describe("the verifier in docs/stored-format.md", () => {
  const product = useProduct();
  const [, program] = /```js\n(.*?)```/s.exec(readFileSync(installedPath("docs/stored-format.md"), "utf8"))!;

  test("accepts a backup, and names a changed event", () => {
    const verifier = product.write("verify.mjs", program!);
    expect(execFileSync(process.execPath, [verifier, BACKUP], { encoding: "utf8" })).toMatch(/^\d+ events verified/);

    const changed = gunzipSync(readFileSync(BACKUP)).toString().replace("Fix the cart total.", "Drop the cart table.");
    const { stderr } = spawnSync(process.execPath, [verifier, product.write("changed.gz", gzipSync(changed))], {
      encoding: "utf8",
    });
    expect(stderr).toMatch(/body of br_\w+ at 4/);
  });
});
