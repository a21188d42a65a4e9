import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, truncateSync } from "node:fs";
import path from "node:path";
import { TOKENS } from "@agent-continuity/core/redaction/testing/made-up";
import { ENGINES, type Product, type RunOptions, useProduct } from "../support/product.ts";
import { describeWithPostgres } from "../support/services.ts";
import { HttpUser, Team } from "../support/team.ts";

const PROFILE = ["--profile", "forager", "--profile-version", "1"];

function commandsOf(product: Product, options?: RunOptions) {
  const cli = (...args: string[]) => product.json(args, options);
  const newPath = () => path.join(product.root, randomBytes(6).toString("hex"));
  const loadArgs = (snapshot: any, output = newPath()) => [
    "snapshot-load",
    snapshot.snapshot_id,
    "--expect-hash",
    snapshot.sha256,
    "--output",
    output,
  ];
  return {
    cli,
    newPath,
    loadArgs,
    exitOf: async (args: string[]) => (await product.failure(args, options)).exit,
    newSession: async (): Promise<string> => (await cli("create", "--title", "Forage")).session_id,
    save: (session: string, input: string | Buffer, ...args: string[]) =>
      product.json(["snapshot-save", session, "--input-file", "-", ...PROFILE, ...args], { ...options, input }),
    load: async (snapshot: any) => readFileSync((await cli(...loadArgs(snapshot))).path),
  };
}

describe.each(ENGINES)("alone on %s", (engine) => {
  const product = useProduct(engine);
  const { cli, newPath, loadArgs, exitOf, newSession, save, load } = commandsOf(product);

  test("any bytes come back unchanged, a secret among them, and the list describes them", async () => {
    const session = await newSession();
    const bytes = Buffer.concat([Buffer.from(`\ufeff${TOKENS["github-token"]}\r\n\0`), randomBytes(100_000)]);
    const first = await cli("snapshot-save", session, "--input-file", product.write("state.bin", bytes), ...PROFILE);
    const second = await save(session, "", "--parent", first.snapshot_id, "--source-hash", "abc", "--terminal");

    expect(first.sha256).toBe(createHash("sha256").update(bytes).digest("hex"));
    expect((await load(first)).equals(bytes)).toBe(true);
    expect(await load(second)).toHaveLength(0);
    expect((await cli("snapshot-list", session)).snapshots).toMatchObject([
      { snapshot_id: first.snapshot_id, profile: "forager", size: bytes.length, terminal: false },
      { parent_snapshot_id: first.snapshot_id, source_hash: "abc", terminal: true },
    ]);
    expect(await product.text(["snapshot-list", session, "--format", "text"])).toMatch(/forager +1 +0 +yes/);
    expect(
      await exitOf(["snapshot-save", session, "--input-file", "state.bin", ...PROFILE, "--parent", second.snapshot_id]),
    ).toBe(4);
  });

  test("loading needs the hash, and never overwrites other content", async () => {
    const snapshot = await save(await newSession(), "state");
    const output = newPath();
    const taken = product.write("taken", "mine");

    expect(await exitOf(loadArgs({ ...snapshot, sha256: "0".repeat(64) }, output))).toBe(6);
    expect(existsSync(output)).toBe(false);
    expect(await exitOf(loadArgs(snapshot, taken))).toBe(4);
    expect(readFileSync(taken, "utf8")).toBe("mine");
    expect((await cli(...loadArgs(snapshot, product.write("same", "state")))).sha256).toBe(snapshot.sha256);
  });
});

describe("a snapshot's content", () => {
  const product = useProduct();
  const { cli, exitOf, newSession, save, load } = commandsOf(product);

  test("shows in no packet, search, log or export", async () => {
    const session = await newSession();
    const content = "marmalade".repeat(4);
    await save(session, content);
    const outputs = await Promise.all([
      product.text(["resume", session]),
      product.text(["expand", session]),
      product.text(["log", session]),
      product.text(["export", session, "--as", "markdown"]),
      product.text(["export", session, "--as", "atif"]),
    ]);

    expect(outputs.join("")).not.toMatch(new RegExp(`marmalade|${btoa(content)}`));
    expect((await cli("search", content)).hits).toEqual([]);
  });

  test("is refused past 64 MiB", async () => {
    const file = product.write("huge.bin", "");
    truncateSync(file, 64 * 2 ** 20 + 1);
    expect(await exitOf(["snapshot-save", await newSession(), "--input-file", file, ...PROFILE])).toBe(2);
  });

  test("is spared by prune unless told otherwise, and comes back from a backup", async () => {
    const session = await newSession();
    const snapshot = await save(session, "kept");
    await cli("complete", session);
    await cli("config", "set", "retention.completed_days", "--value", "0");
    const backup = await cli("backup");

    expect((await cli("prune", "--apply")).sessions).toEqual([]);
    expect((await cli("prune", "--apply", "--include-snapshots")).sessions).toMatchObject([{ session_id: session }]);
    await expect(load(snapshot)).rejects.toThrow(/exited with 3/);

    const elsewhere = commandsOf(product, {
      env: { AGENT_CONTINUITY_HOME: `${product.root}/other`, AGENT_CONTINUITY_DATABASE_URL: undefined },
    });
    try {
      await elsewhere.cli("restore", backup.path);
      expect(String(await elsewhere.load(snapshot))).toBe("kept");
    } finally {
      await elsewhere.cli("daemon", "stop");
    }
  });
});

describeWithPostgres("on a team's server", () => {
  afterAll(() => team.stopAll());
  const product = useProduct("postgres");
  const team = new Team(product);

  test("only the user who saved a snapshot, or one they grant it to, can load it", async () => {
    const token = await team.firstToken();
    const root = new HttpUser((await team.serve()).url, token);
    const admin = commandsOf(product, { env: root.env });
    const alice = commandsOf(product, { env: (await root.invite("alice", "writer")).env });
    const bob = commandsOf(product, { env: (await root.invite("bob", "writer")).env });
    const session = await alice.newSession();
    const snapshot = await alice.save(session, "private");

    expect(await bob.exitOf(bob.loadArgs(snapshot))).toBe(5);
    expect(await admin.exitOf(admin.loadArgs(snapshot))).toBe(5);
    expect(await bob.exitOf(["snapshot-grant", snapshot.snapshot_id, "--user", "bob"])).toBe(5);

    expect((await alice.cli("snapshot-grant", snapshot.snapshot_id, "--user", "bob")).granted_to).toEqual(["bob"]);
    expect(String(await bob.load(snapshot))).toBe("private");

    await alice.cli("snapshot-revoke", snapshot.snapshot_id, "--user", "bob");
    expect(await bob.exitOf(bob.loadArgs(snapshot))).toBe(5);
    expect(String(await alice.load(snapshot))).toBe("private");
  });
});
