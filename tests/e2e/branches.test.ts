import { gzipSync } from "node:zlib";
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { eventually } from "@agent-continuity/tests/eventually";
import { ENGINES, useProduct } from "@agent-continuity/tests/product";
import { beginSession, messagesOf, newRepository } from "@agent-continuity/tests/scripted-session";

describe.each(ENGINES)("on the %s engine", (engine) => {
  const product = useProduct(engine);
  const cli = (...args: string[]) => product.json(args);
  const say = (run: string, text: string) => cli("append-user", run, "--text", text);
  const runOf = async (session: string, agent: string) => (await cli("begin-run", session, "--agent", agent)).run_id;

  test("a fork sees its parent up to the fork and nothing after, and the parent nothing of it", async () => {
    const { session, run } = await beginSession(product);
    const { position } = await say(run, "shared walrus");
    await say(run, "parent pelican");
    await cli("branch-create", session, "--name", "trial", "--at", String(position));
    await say(await runOf(session, "script"), "trial tapir");
    const deeper = await cli("branch-create", session, "--name", "deeper", "--no-switch");
    await cli("checkpoint", session, "--decision", "trial decision");

    expect(await messagesOf(product, session, ["--branch", deeper.branch_id.slice(0, 13)])).toEqual([
      "shared walrus",
      "trial tapir",
    ]);
    expect(await product.text(["resume", session, "--branch", "deeper"])).not.toMatch(/pelican|trial decision/);
    expect((await cli("expand", session, "--query", "pelican")).items).toEqual([]);
    await cli("branch-switch", session, "main");
    expect(await product.text(["resume", session])).toMatch(/^(?!.*(tapir|trial decision)).*pelican/);
    expect(await product.text(["branch-list", session, "--format", "text"])).toMatch(
      /^\* +main .*\n +trial .* main at 3 /m,
    );
  });

  test("a lease keeps others out, and a run that lost it stays fenced off", async () => {
    const { session, run } = await beginSession(product);
    const bystander = await runOf(session, "codex");
    const { expires_at } = await cli("lease-acquire", session, "main", "--agent", "script");
    expect(await product.failure(["append-user", bystander, "--text", "no"])).toMatchObject({
      exit: 4,
      message: expect.stringMatching(new RegExp(`script.*${expires_at.slice(0, 10)}`)),
    });
    await say(run, "the holder");
    await cli("checkpoint", session, "--summary", "needs no run");

    await cli("lease-acquire", session, "main", "--agent", "script", "--force");
    expect(await product.failure(["append-user", run, "--text", "no"])).toMatchObject({ exit: 4, code: "fenced" });
    await cli("lease-release", session, "main", "--agent", "script");
    await say(bystander, "free again");
    expect(await messagesOf(product, session)).toEqual(["the holder", "free again"]);
  });

  test("an agent's alias holds the same lease as its name", async () => {
    const { session_id } = await cli("create", "--title", "Alias");
    await cli("lease-acquire", session_id, "main", "--agent", "claude-code");
    await say(await runOf(session_id, "claude"), "by name");
    await say(await runOf(session_id, "Claude-Code"), "by alias");
    expect(await product.failure(["begin-run", session_id, "--agent", "codex-cli"])).toMatchObject({ exit: 4 });
    await cli("lease-release", session_id, "main", "--agent", "claude");
    expect(await cli("begin-run", session_id, "--agent", "codex-cli")).toMatchObject({ agent: "codex" });
  });

  test("a dead holder's lease expires", async () => {
    const { session_id } = await cli("create", "--title", "Expiry");
    await cli("lease-acquire", session_id, "main", "--agent", "dead", "--ttl-seconds", "1");
    expect(await eventually(() => cli("lease-acquire", session_id, "main", "--agent", "next"))).toMatchObject({
      agent: "next",
    });
  });

  test("of 20 racing for a lease, one wins", async () => {
    const { session_id } = await cli("create", "--title", "Race");
    const racers = Array.from({ length: 20 }, (_, index) =>
      product.run(["lease-acquire", session_id, "main", "--agent", `a${index}`]),
    );
    const codes = (await Promise.all(racers)).map(({ code }) => code!);
    expect(codes.sort((a, b) => a - b)).toEqual([0, ...Array(19).fill(4)]);
  });

  test("artifacts are named from the repository's root, and the list says how each file here stands", async () => {
    const root = newRepository(product);
    const inside = { cwd: path.join(root, "out") };
    mkdirSync(inside.cwd);
    const { session } = await beginSession(product);
    const bytes = randomBytes(2000);
    const add = (name: string, ...more: string[]) => {
      writeFileSync(path.join(inside.cwd, name), bytes);
      return product.json(["artifact-add", session, "--kind", "report", "--path", name, ...more], inside);
    };
    const plain = await add("same.bin", "--meta", "query=a=b");
    await add("changed.bin");
    const reserved = ["artifact-add", session, "--kind", "report", "--path", "same.bin", "--meta", "__proto__=x"];
    expect((await product.failure(reserved, inside)).message).toBe("meta may not have the key __proto__.");
    const copied = await add("missing.bin", "--copy");
    expect(plain).toMatchObject({
      sha256: createHash("sha256").update(bytes).digest("hex"),
      size: 2000,
      meta: { query: "a=b" },
    });

    writeFileSync(path.join(inside.cwd, "changed.bin"), randomBytes(2000));
    rmSync(path.join(inside.cwd, "missing.bin"));
    expect((await product.json(["artifact-list", session], { cwd: root })).artifacts).toMatchObject([
      { path: "out/same.bin", state: "same" },
      { path: "out/changed.bin", state: "changed" },
      { path: "out/missing.bin", state: "missing" },
    ]);
    expect(await product.text(["resume", session])).toContain("out/missing.bin");

    const { output } = await cli("artifact-get", copied.artifact_id, "--output", "back.bin");
    expect(readFileSync(output).equals(bytes)).toBe(true);
    expect(await product.failure(["artifact-get", plain.artifact_id, "--output", "none.bin"])).toMatchObject({
      exit: 3,
    });
  });

  test.each(["utf8", "utf16le"] as const)("a %s file with a secret is copied only on request", async (encoding) => {
    const { session } = await beginSession(product);
    const file = product.write(
      "settings.txt",
      Buffer.from("url: postgres://app:Zq8mXv31Lp@db.internal/app\n", encoding),
    );
    const add = ["artifact-add", session, "--kind", "config", "--path", file, "--copy"];

    expect(await product.failure(add)).toMatchObject({ exit: 2, hint: expect.stringContaining("--allow-secrets") });
    expect((await cli("artifact-list", session)).artifacts).toEqual([]);
    expect(await cli(...add, "--allow-secrets")).toMatchObject({ copied: true });
  });

  test("so is a file that is a credential by its name, or by what it packs", async () => {
    const { session } = await beginSession(product);
    const files = { "client.p12": Buffer.from([0x30, 0x82, 1, 2]), "env.gz": gzipSync("DB_PASSWORD=Zq8mXv31Lp\n") };
    for (const [name, content] of Object.entries(files)) {
      const add = ["artifact-add", session, "--kind", "key", "--path", product.write(name, content), "--copy"];
      expect(await product.failure(add)).toMatchObject({ exit: 2, hint: expect.stringContaining("--allow-secrets") });
    }
  });
});
