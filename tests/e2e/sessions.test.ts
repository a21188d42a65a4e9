import { readFileSync } from "node:fs";
import { newId } from "@agent-continuity/client/new-id";
import { countTokens } from "@agent-continuity/core/tokens/count";
import { installedPath } from "@agent-continuity/home/installation";
import path from "node:path";
import { useProduct } from "@agent-continuity/tests/product";
import { beginSession, messagesOf, newRepository } from "@agent-continuity/tests/scripted-session";

const product = useProduct();
const cli = (...args: string[]) => product.json(args);

test("a read finds a project by the end of its name, unless that is another's whole name or fits several", async () => {
  const titlesIn = async (project: string) =>
    (await cli("list", "--project", project)).sessions.map(({ title }: any) => title);
  await cli("create", "--title", "Walnut", "--project", "git@github.com:acme/kiosk.git");
  expect(await titlesIn("Kiosk")).toEqual(["Walnut"]);
  expect((await cli("search", "walnut", "--project", "acme/kiosk")).hits).toHaveLength(1);
  expect(await titlesIn("iosk")).toEqual([]);

  await cli("create", "--title", "Hazel", "--project", "https://gitlab.com/other/kiosk");
  expect(await product.failure(["activity", "--project", "kiosk"])).toMatchObject({
    message: "More than one project is called kiosk.",
    hint: "Choose from: gitlab.com/other/kiosk, github.com/acme/kiosk.",
  });
  await cli("create", "--title", "Pecan", "--project", "kiosk");
  expect(await titlesIn("kiosk")).toEqual(["Pecan"]);
});

describe("a scripted run", () => {
  let session: string;
  let run: string;

  beforeAll(async () => {
    ({ session, run } = await beginSession(product, "修复购物车"));
    await cli("append-user", run, "--text", "Fix the cart total before the 数据库迁移 on Friday");
    await cli(
      "append-tool",
      run,
      "--name",
      "shell",
      "--arguments",
      '{"command":"npm test"}',
      "--exit-code",
      "1",
      "--text",
      "1 failing",
    );
    await product.json(["append-assistant", run, "--input", "-", "--status", "partial"], {
      input: "Rounding is wrong. ".repeat(300),
    });
    await cli("finish-run", run, "--status", "partial", "--stop-reason", "usage_limit");
    await cli("checkpoint", session, "--decision", "Keep cents", "--next-action", "Round last");
  });

  test("is in the log, from any position", async () => {
    expect(await product.log(session, ["--after", "3"])).toMatchObject([
      { position: 4, type: "tool.called", name: "shell", input: { command: "npm test" } },
      { type: "tool.returned", output: "1 failing", exit_code: 1 },
      { type: "message.assistant", status: "partial" },
      { type: "run.finished", status: "partial" },
      { type: "checkpoint.noted" },
    ]);
  });

  test.each([
    ["probe", "json"],
    ["resume", "json"],
    ["resume", "text"],
    ["expand", "text"],
  ])("%s as %s keeps all of standard output within the budget", async (command, format) => {
    const printed = await product.text([command, session, "--budget-tokens", "300", "--format", format]);
    expect(countTokens(printed)).toBeLessThanOrEqual(300);
    expect(printed).toMatch(/cur_\w+/);
  });

  test("is resumed by a prefix of its id, and expanded from the cursor", async () => {
    const packet = await cli("probe", session.slice(0, 14));
    expect(packet).toMatchObject({ session_id: session, next_actions: expect.arrayContaining(["Round last"]) });
    expect((await cli("expand", packet.cursor)).items.length).toBeGreaterThan(0);
  });

  test("is found by a phrase inside a sentence", async () => {
    expect((await cli("search", "数据库迁移")).hits).toMatchObject([{ session_id: session, position: 3 }]);
  });

  test("is listed for people with its state, and without colour in a pipe", async () => {
    const [head, row] = (await product.text(["list", "--format", "text"])).split("\n");
    expect(head).toMatch(/^SESSION +TITLE +STATE/);
    expect(row).toMatch(/^sess_\w{10} {2}修复购物车 {2}stopped: usage limit .*(ago|just now)$/);
  });
});

test("a session is renamed, completed, archived out of the list and reopened", async () => {
  const { session_id } = await cli(
    "create",
    "--title",
    "Old",
    "--project",
    "git@github.com:acme/shop.git",
    "--private",
  );
  const listed = async (...more: string[]) =>
    (await cli("list", "--project", "https://github.com/acme/shop", ...more)).sessions;
  expect(await cli("rename", session_id, "--title", "New")).toMatchObject({ title: "New", visibility: "private" });
  expect(await cli("complete", session_id)).toMatchObject({ status: "completed" });
  await cli("archive", session_id);
  expect([await listed(), await listed("--all")]).toMatchObject([[], [{ session_id, status: "archived" }]]);
  await cli("reopen", session_id);
  expect(await cli("share", session_id)).toMatchObject({ status: "active", visibility: "project" });
});

test("without SESS, resume takes this repository's stopped session and says so", async () => {
  const here = { cwd: newRepository(product, "git@github.com:acme/api.git") };
  expect(await product.failure(["resume"], here)).toMatchObject({ exit: 3 });
  const stopped = await beginSession(product, "Stopped", here);
  await cli("finish-run", stopped.run, "--status", "partial", "--stop-reason", "usage_limit");
  await product.json(["create", "--title", "Later"], here);

  const printed = await product.text(["resume"], here);
  expect(JSON.parse(printed).session_id).toBe(stopped.session);
  expect(printed).toContain("Chose this session from 2: a usage limit stopped it.");
  expect(await product.failure(["resume"], { cwd: path.dirname(product.write("other/file", "")) })).toMatchObject({
    exit: 3,
  });
});

test("resume imports a file first, once", async () => {
  const file = product.write("copy of cart", readFileSync(installedPath("examples/cart-fix.jsonl")));
  const { session_id, next_actions } = await cli("resume", file);
  expect(next_actions.length).toBeGreaterThan(0);
  expect(await cli("resume", "copy of cart")).toMatchObject({ session_id });
});

test("a text file reads the same as people really save it", async () => {
  const { session, run } = await beginSession(product);
  await cli("append-user", run, "--input-file", product.write("utf16.txt", Buffer.from("\ufeff你好", "utf16le")));
  await cli("append-user", run, "--input-file", product.write("bom.txt", "\ufeff你好"));
  const ansi = product.write("ansi.txt", Buffer.from("caf\xe9 \x80", "latin1"));
  expect((await product.run(["append-user", run, "--input-file", ansi])).stderr).toMatch(/not valid UTF-8.*--encoding/);
  await cli("append-user", run, "--input-file", ansi, "--encoding", "windows-1252");
  expect(await messagesOf(product, session)).toEqual(["你好", "你好", "café €"]);
});

const RUN = newId("run");

test.each([
  [["resum"], 2, "Did you mean resume?"],
  [["admin", "token-craete"], 2, "Did you mean admin token-create?"],
  [["list", "--format", "yaml"], 2, '--format cannot be "yaml"'],
  [["list", "--limit", "ten"], 2, "whole number"],
  [["probe", newId("sess"), "--budget-tokens", "199"], 2, "from 200 to 200000"],
  [["probe", "sess_nope"], 3, "no session"],
  [["probe", newId("sess")], 3, "sess_"],
  [["append-user", RUN], 2, "text is missing"],
  [["append-user", RUN, "--text", "a", "--input", "-"], 2, "more than one way"],
  [["append-user", RUN, "--input-file", "missing.txt"], 3, "missing.txt"],
  [["append-user", RUN, "--input-file", "/dev/zero"], 2, "16 MiB"],
  [["append-tool", RUN, "--name", "n", "--text", "", "--arguments", "{"], 2, "not valid JSON"],
  [["append-tool", RUN, "--name", "n", "--text", "", "--arguments", `${"[".repeat(300)}${"]".repeat(300)}`], 2, "256"],
])("a faulty command line (%#) fails with its exit code and cause", async (args, exit, cause) => {
  expect(await product.failure(args)).toMatchObject({ exit, message: expect.stringContaining(cause) });
});

test("with --format text, before or after the command, a failure is a sentence", async () => {
  const { stderr, stdout } = await product.run(["--format", "text", "probe", "sess_nope"]);
  expect([stdout, stderr]).toEqual(["", 'There is no session "sess_nope". See `agent-continuity list --all`.\n']);
});

test("settings are validated, and each is kept where it belongs", async () => {
  const here = { cwd: newRepository(product, "git@github.com:ana/fork.git") };
  const set = (key: string, value: string) => ["config", "set", key, "--value", value];
  await product.json(set("project", "https://github.com/acme/upstream.git"), here);
  await product.json(set("retention.idle_archive_days", "30"));
  expect(await product.json(["create", "--title", "Forked"], here)).toMatchObject({
    project: "github.com/acme/upstream",
  });
  expect(await cli("config", "show")).toMatchObject({
    project: expect.stringMatching(/^folder\//),
    retention: { idle_archive_days: 30, completed_days: 180 },
  });
  expect(await product.json(set("retention.idle_archive_days", "off"))).toMatchObject({
    retention: { idle_archive_days: null },
  });

  expect((await product.failure(set("retention.complete_days", "1"))).message).toContain(
    "Did you mean retention.completed_days?",
  );
  for (const bad of [
    set("retention.max_backups", "-1"),
    set("redaction.patterns", "("),
    set("capture.visibility", "all"),
  ]) {
    expect(await product.failure(bad)).toMatchObject({ exit: 2 });
  }
});
