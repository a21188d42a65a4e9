import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { ENGINES, type Product, useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres, query } from "@agent-continuity/tests/services";
import { HttpUser, Team } from "@agent-continuity/tests/team";

async function record(product: Product, ...texts: string[]) {
  const { session_id } = await product.json(["create", "--title", "A task"]);
  const { run_id } = await product.json(["begin-run", session_id, "--agent", "claude"]);
  for (const text of texts) await product.json(["append-user", run_id, "--text", text]);
  return { session_id, run_id };
}

const headsOf = async (product: Product, session: string, options = {}) =>
  (await product.json(["branch-list", session], options)).branches.map((branch: any) => branch.head_hash);

describe.each(ENGINES)("on the %s engine", (engine) => {
  const product = useProduct(engine);
  const other = useProduct(ENGINES.find((name) => name !== engine) ?? engine);

  test("a backup restores on the other engine with every head equal, and a truncated one changes nothing", async () => {
    const { session_id } = await record(product, "Keep prices in cents.");
    await product.json(["branch-create", session_id, "--name", "trial"]);
    const backup = await product.json(["backup"]);
    expect(statSync(backup.path).mode & 0o777).toBe(0o600);

    const truncated = other.write("cut.jsonl.gz", readFileSync(backup.path).subarray(0, -30));
    expect(await other.failure(["restore", truncated])).toMatchObject({
      exit: 6,
      message: expect.stringContaining("cut short"),
    });
    expect((await other.json(["list", "--all"])).sessions).toEqual([]);

    expect(await other.json(["restore", backup.path])).toMatchObject({ path: backup.path, sessions: 1 });
    expect(await headsOf(other, session_id)).toEqual(await headsOf(product, session_id));
    expect((await other.failure(["restore", backup.path])).exit).toBe(4);
    expect((await product.failure(["backup", "--output", backup.path])).exit).toBe(4);
  });

  test("only the latest retention.max_backups are kept", async () => {
    await product.json(["config", "set", "retention.max_backups", "--value", "2"]);
    const made = [await product.json(["backup"]), await product.json(["backup"]), await product.json(["backup"])];
    expect(made.map((backup) => existsSync(backup.path))).toEqual([false, true, true]);
    expect(readdirSync(path.join(product.home, "backups"))).toHaveLength(2);
  });

  test("a secret that redaction missed is erased from the store, the spool and a later import", async () => {
    const secret = "correct-horse-battery";
    const chat = (...more: string[]) =>
      [`Sign in with ${secret} first.`, ...more].map((text) => `${JSON.stringify({ role: "user", text })}\n`).join("");
    const file = product.write("chat.jsonl", chat());
    const [{ session_id }] = (await product.json(["import", file])).sessions;
    const { run_id } = await product.json(["begin-run", session_id, "--agent", "codex"]);
    const server = ["--server", "http://127.0.0.1:1"];
    const offline = { env: { AGENT_CONTINUITY_TOKEN: "none" } };
    await product.json(["append-user", run_id, "--session-id", session_id, "--text", secret, ...server], offline);

    const erase = ["erase", session_id, "--input", "-"];
    expect(await product.json(erase, { input: secret })).toMatchObject({
      applied: false,
      spool_files: [expect.any(String)],
    });
    const { spool_files } = await product.json([...erase, "--apply"], { input: `${secret}\n` });
    expect(readFileSync(spool_files[0], "utf8")).not.toContain(secret);

    product.write("chat.jsonl", chat(`Again: ${secret}`));
    await product.json(["import", file]);
    const texts = (await product.log(session_id)).flatMap((event) => event.text ?? []);
    expect(texts).toEqual(["Sign in with [erased] first.", "Again: [erased]"]);
    expect(await product.text(["resume", session_id])).not.toContain(secret);
    expect(gunzipSync(readFileSync((await product.json(["backup"])).path)).toString()).not.toContain(secret);
    expect((await product.json(["verify"])).valid).toBe(true);
  });

  test("prune and delete preview by default, and what they removed is not revived unasked", async () => {
    const file = product.write("old.jsonl", '{"role":"user","text":"An old task."}\n');
    const [{ session_id }] = (await product.json(["import", file])).sessions;
    const active = await record(product);
    await product.json(["complete", session_id]);
    await product.json(["config", "set", "retention.completed_days", "--value", "0"]);

    expect(await product.json(["prune"])).toMatchObject({ applied: false, sessions: [{ session_id }] });
    expect(await product.json(["prune", "--apply"])).toMatchObject({ applied: true, sessions: [{ session_id }] });
    expect(await product.failure(["import", file])).toMatchObject({ exit: 3, code: "gone" });

    expect(await product.text(["delete", active.session_id, "--format", "text"])).toContain("Add --apply");
    await product.json(["delete", active.session_id, "--apply"]);
    expect((await product.failure(["resume", active.session_id])).exit).toBe(3);
  });
});

describeWithPostgres("with a team's server", () => {
  const server = useProduct("postgres");
  const laptop = useProduct("embedded");
  const team = new Team(server);

  test("a session begun alone is pushed with its hashes intact, and a refused push leaves it open", async () => {
    try {
      const token = await team.firstToken();
      const admin = new HttpUser((await team.serve()).url, token);
      const { session_id, run_id } = await record(laptop, "Begun alone.");

      const outsider = { env: (await admin.invite("dana", "writer", ["other"])).env };
      expect((await laptop.failure(["push", session_id], outsider)).exit).toBe(5);
      await laptop.json(["append-user", run_id, "--text", "Still mine."]);
      const [head] = await headsOf(laptop, session_id);

      const alice = { env: (await admin.invite("alice", "writer")).env };
      expect((await laptop.json(["push", session_id.slice(0, 12)], alice)).sessions).toMatchObject([
        { session_id, added: true },
      ]);
      expect((await laptop.json(["verify", session_id, "--expect-head", head], alice)).valid).toBe(true);
      await laptop.json(["append-user", run_id, "--text", "With the team."], alice);
      expect((await laptop.failure(["append-user", run_id, "--text", "Left behind."])).exit).toBe(4);
      expect((await laptop.failure(["backup"], alice)).exit).toBe(5);
      expect(await laptop.json(["admin", "rebuild"], { env: admin.env })).toEqual({ sessions: 1, failed: [] });
    } finally {
      await team.stopAll();
    }
  });

  test("verify exits with 6 and names the position of a changed event", async () => {
    const { session_id } = await record(server, "As written.");
    await query(
      server.env.AGENT_CONTINUITY_DATABASE_URL!,
      `set session_replication_role = replica;
       update events set body = replace(body, 'written', 'changed') where session_id = '${session_id}'`,
    );
    const { code, stdout } = await server.run(["verify", session_id]);
    expect([code, JSON.parse(stdout)]).toMatchObject([6, { valid: false, findings: [{ position: 3 }] }]);
  });
});
