// What holds for every command, as a script meets it.
import { connect } from "@agent-continuity/client/client";
import { gatewayTo } from "@agent-continuity/tests/gateway";
import { useProduct } from "@agent-continuity/tests/product";
import { beginSession } from "@agent-continuity/tests/scripted-session";

const product = useProduct();

test.each([["verify"], ["branch-list"], ["complete"], ["rename", "--title", "Renamed"], ["erase", "--text", "absent"]])(
  "%s takes --branch like any other command on a session",
  async (command, ...more) => {
    const { session_id } = await product.json(["create", "--title", "A task"]);
    expect(await product.run([command, session_id, ...more, "--branch", "main"])).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(await product.failure([command, session_id, ...more, "--branch", "nonexistent"])).toMatchObject({ exit: 3 });
  },
);

test("delete refuses --branch, which would suggest that the rest is kept", async () => {
  const { session } = await beginSession(product);
  expect(await product.failure(["delete", session, "--branch", "main", "--apply"])).toMatchObject({ exit: 2 });
});

test("an option that would do nothing is refused", async () => {
  const { session } = await beginSession(product);
  const artifact = ["artifact-add", session, "--kind", "report", "--path", product.write("report.txt", "91%")];
  for (const [option, ...args] of [
    ["--backup", "install", "codex", "--dry-run"],
    ["--allow-secrets", ...artifact],
    ["--encoding=gbk", "import", "--from", "claude"],
    ["--encoding=gbk", "resume", session],
  ]) {
    const failure = await product.failure([...args, option]);
    expect(failure).toMatchObject({ exit: 2, message: expect.stringMatching(/^--[a-z-]+ (needs|is for) /) });
  }
});

test("resume takes the --encoding that its error asks for", async () => {
  const file = product.write("chat.jsonl", Buffer.from('{"role":"user","text":"\xd5\xdb\xbf\xdb"}\n', "latin1"));
  expect((await product.failure(["resume", file])).hint).toContain("--encoding");
  expect(await product.text(["resume", file, "--encoding", "gbk"])).toContain("折扣");
});

test("whoami says in sentences who can read this folder's work", async () => {
  expect(await product.text(["whoami", "--format", "text"])).toMatch(
    /^User .* \(admin\)\nAccess +every project\nStore .*\nProject .*\n\nNothing is captured here .* can read them\.\n/,
  );
});

test("an empty --project is refused, not taken for every project", async () => {
  expect(await product.failure(["list", "--project", ""])).toMatchObject({ exit: 2 });
});

test("a path that cannot be used is named as it was given", async () => {
  const file = product.write("plain", "");
  const messageOf = async (...args: string[]) => (await product.failure(args)).message;

  expect(await messageOf("backup", "--output", "absent/backup.gz")).toContain(`${product.root}/absent:`);
  expect(await messageOf("--home", file, "init")).toBe(`Cannot use ${file}: a part of that path is not a folder.`);
  expect(await messageOf("erase", `sess_${"0".repeat(32)}`, "--input-file", product.root)).toContain(product.root);
});

test("serve and worker fail with a sentence when text is asked for", async () => {
  for (const command of ["serve", "worker"]) {
    const { code, stderr } = await product.run([command, "--format", "text"], {
      env: { AGENT_CONTINUITY_DATABASE_URL: "" },
    });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^DATABASE_URL is not set/)]);
  }
});

test("list stops at 50, unless it is asked for all or for more", async () => {
  const gateway = await gatewayTo(product);
  const client = connect({ home: product.home, server: gateway.url });
  for (let count = 0; count < 51; count++) await client.createSession({ title: "One of many", project: "many" });
  await gateway.close();
  const listed = async (...more: string[]) => (await product.json(["list", "--project", "many", ...more])).sessions;

  expect(await listed()).toHaveLength(50);
  expect(await listed("--all")).toHaveLength(51);
  expect(await listed("--limit", "5000")).toHaveLength(51);
});
