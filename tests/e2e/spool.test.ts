import { appendFileSync, mkdtempSync, readdirSync } from "node:fs";
import path from "node:path";
import { newId } from "@agent-continuity/client/new-id";
import { type Gateway, gatewayTo } from "@agent-continuity/tests/gateway";
import { useProduct } from "@agent-continuity/tests/product";
import { beginSession, everythingIn, messagesOf } from "@agent-continuity/tests/scripted-session";

const product = useProduct();
let gateway: Gateway;
/** A laptop of its own for each test, which reaches the store through the gateway. */
let laptop: { env: Record<string, string> };
let home: string;

beforeAll(async () => void (gateway = await gatewayTo(product)));
afterAll(() => gateway.close());
beforeEach(() => {
  gateway.become("pass");
  home = mkdtempSync(path.join(product.root, "laptop-"));
  laptop = { env: { AGENT_CONTINUITY_HOME: home, AGENT_CONTINUITY_URL: gateway.url } };
});

const cli = (...args: string[]) => product.json(args, laptop);
const say = (run: string, text: string, ...more: string[]) => cli("append-user", run, "--text", text, ...more);

test("a whole session is recorded during an outage, and the next command delivers it in order", async () => {
  gateway.become("reset");
  const created = await cli("create", "--title", "Offline");
  const begun = await cli("begin-run", created.session_id, "--agent", "script");
  const text = "nul \0, 😀, \u2028 and a typed \\u0000";
  const asked = await product.json(["append-user", begun.run_id, "--input", "-"], { ...laptop, input: text });
  const tooled = await cli(
    "append-tool",
    begun.run_id,
    "--name",
    "sh",
    "--arguments",
    '{"\\u0000":"\\ud800"}',
    "--text",
    "ok",
  );
  const finished = await cli("finish-run", begun.run_id, "--status", "completed");
  expect([created, begun, asked, tooled, finished].map(({ spooled }) => spooled)).toEqual([
    true,
    true,
    true,
    true,
    true,
  ]);
  expect(await product.failure(["list"], laptop)).toMatchObject({ exit: 7, code: "unreachable" });
  expect(await cli("recover")).toMatchObject({ recovered: 0, pending: 5, stopped_by: { code: "unreachable" } });

  gateway.become("pass");
  expect(await product.log(created.session_id, [], laptop)).toMatchObject([
    { type: "session.created", branch_id: created.branch_id },
    { type: "run.started", run_id: begun.run_id, branch_id: begun.branch_id },
    { event_id: asked.event_id, text },
    { type: "tool.called", input: { "\0": "\ud800" } },
    { type: "tool.returned", event_id: tooled.event_id },
    { type: "run.finished" },
  ]);
  expect(await cli("recover")).toMatchObject({ recovered: 0, pending: 0, set_aside: 0 });
});

test("a spooled run names its branch only where that is certain", async () => {
  const { session_id, branch_id } = await cli("create", "--title", "Online");
  gateway.become("reset");
  const begin = (...more: string[]) => cli("begin-run", session_id, "--agent", "script", ...more);
  expect(await begin("--branch", "main")).toMatchObject({ spooled: true, branch_id });
  expect(await begin("--branch", "br_12")).toMatchObject({ spooled: true, branch_id: null });
  expect(await begin()).toMatchObject({ spooled: true, branch_id: null });
});

test("with its session, a run may go by any name, during an outage and after it", async () => {
  const { session_id } = await cli("create", "--title", "Named run");
  gateway.become("reset");
  const first = await say("nightly-7", "one", "--session-id", session_id);
  gateway.become("pass");
  const second = await say("nightly-7", "two", "--session-id", session_id);

  expect(second.run_id).toBe(first.run_id);
  expect((await product.log(session_id, [], laptop)).flatMap(({ text }) => text ?? [])).toEqual(["one", "two"]);
});

test("bad input is refused in the same words with the store and without it", async () => {
  const online = await product.failure(["create", "--title", ""], laptop);
  gateway.become("reset");
  expect(await product.failure(["create", "--title", ""], laptop)).toEqual(online);
});

test("a server that hangs makes a write spool and a read fail, with the default timeouts", async () => {
  gateway.become("hang");
  laptop.env.AGENT_CONTINUITY_TIMEOUT_MS = "";
  const [read, write] = await Promise.all([product.failure(["list"], laptop), cli("create", "--title", "Hung")]);
  expect([read.exit, write.spooled]).toEqual([7, true]);
});

test("a reply lost after the commit leaves one copy", async () => {
  const { session, run } = await beginSession(product);
  gateway.treat = ({ method }) => (method === "POST" ? "lose-reply" : "pass");
  expect(await say(run, "once")).toMatchObject({ spooled: true });
  expect(await messagesOf(product, session)).toEqual(["once"]);

  gateway.become("pass");
  expect(await cli("recover")).toMatchObject({ recovered: 1, pending: 0 });
  expect(await messagesOf(product, session)).toEqual(["once"]);
});

test("two recovers at once deliver each record once, and a torn last line is set aside", async () => {
  const { session, run } = await beginSession(product);
  gateway.become("reset");
  await say(run, "one");
  await say(run, "two", "--session-id", session);
  await say(run, "three");
  const pending = path.join(home, "spool/pending");
  appendFileSync(path.join(pending, readdirSync(pending).sort().at(-1)!), '{"version":1,"operation":"app');

  gateway.become("pass");
  await Promise.all([cli("recover"), cli("recover")]);
  expect(await messagesOf(product, session)).toEqual(["one", "two", "three"]);
  expect(await cli("recover")).toMatchObject({ pending: 0, set_aside: 1, set_aside_records: [{ code: "torn" }] });
});

test("with --session-id an unknown run is begun; without, its record is set aside and blocks nothing", async () => {
  const { session } = await beginSession(product);
  gateway.become("reset");
  await say(newId("run"), "lost run");
  await say(newId("run"), "kept", "--session-id", session);

  gateway.become("pass");
  expect(await cli("recover")).toMatchObject({ recovered: 1, set_aside_records: [{ code: "not_found" }] });
  expect(await messagesOf(product, session)).toEqual(["kept"]);
});

test("a definite refusal is an error and spools nothing, even bad input during an outage", async () => {
  expect(await product.failure(["begin-run", newId("sess"), "--agent", "a"], laptop)).toMatchObject({ exit: 3 });
  gateway.become({ status: 403 });
  expect(await product.failure(["create", "--title", "Denied"], laptop)).toMatchObject({ exit: 5 });
  gateway.become("reset");
  expect(await product.failure(["create", "--title", ""], laptop)).toMatchObject({ exit: 2 });
  expect(await cli("recover")).toMatchObject({ pending: 0, set_aside: 0 });
});

test("a spool that cannot be written fails the command", async () => {
  gateway.become("reset");
  appendFileSync(path.join(home, "spool"), "a file in the folder's place");
  expect(await product.failure(["create", "--title", "Nowhere"], laptop)).toMatchObject({
    exit: 7,
    message: expect.stringContaining("Nothing was recorded"),
  });
});

test("records for a server never go to the local store", async () => {
  gateway.become("reset");
  await product.json(["create", "--title", "For the team", "--server", `${gateway.url}/elsewhere`]);
  expect(await product.json(["recover"])).toMatchObject({
    recovered: 0,
    pending_for: { [`${gateway.url}/elsewhere`]: 1 },
  });
  expect(await product.text(["list"])).not.toContain("For the team");
});

test("a holder that returns after a takeover lands on one side branch", async () => {
  const { session, run } = await beginSession(product);
  await product.json(["lease-acquire", session, "main", "--agent", "script"]);
  gateway.become("reset");
  await say(run, "late one");
  await say(run, "late two", "--session-id", session);
  await product.json(["lease-acquire", session, "main", "--agent", "other", "--force"]);

  gateway.become("pass");
  expect(await cli("recover")).toMatchObject({ recovered: 2, set_aside: 0 });
  const { branches } = await product.json(["branch-list", session]);
  expect(branches).toMatchObject([{ name: "main" }, { reason: "late" }]);
  expect(await messagesOf(product, session, ["--branch", "main"])).toEqual([]);
  expect(await messagesOf(product, session, ["--branch", branches[1].branch_id])).toEqual(["late one", "late two"]);
});

test("a text that someone erases leaves this laptop's set-aside records at its next contact", async () => {
  const { session, run } = await beginSession(product);
  await say(run, "the password is walrus-on-ice");
  gateway.become("reset");
  await say(run, "again: walrus-on-ice", "--session-id", session);
  gateway.treat = ({ url }) => (url.endsWith("/events") ? { status: 403 } : "pass");
  expect(await cli("recover")).toMatchObject({ set_aside: 1 });

  await product.json(["erase", session, "--text", "walrus-on-ice", "--apply"]);
  await cli("recover");
  expect(everythingIn(path.join(home, "spool"))).toContain("again: [erased]");
});

test("a suspended daemon makes a write spool, and gets it when it wakes", async () => {
  const { session, run } = await beginSession(product);
  const { pid } = await product.json(["daemon", "status"]);
  process.kill(pid, "SIGSTOP");
  const written = product.json(["append-user", run, "--text", "asleep"], { env: { AGENT_CONTINUITY_TIMEOUT_MS: "" } });
  expect(await written.finally(() => process.kill(pid, "SIGCONT"))).toMatchObject({ spooled: true });
  expect(await messagesOf(product, session)).toEqual(["asleep"]);
});

test("secrets reach neither the wire nor the spool, by the user's patterns too, while ids stay", async () => {
  const secrets = [`ghp_${"aB3dE6gH9".repeat(4)}`, "s3cr3t-Pa55", "ACME-12345678"];
  const ids = "3f786850e387550fdab836ed7e6dc881de23001b 123e4567-e89b-42d3-a456-426614174000";
  const text = `${secrets[0]} postgres://app:${secrets[1]}@db/shop ${secrets[2]} ${ids}`;
  await cli("config", "set", "redaction.patterns", "--value", String.raw`ACME-\d{8}`);
  const { session, run } = await beginSession(product, text, laptop);
  await cli("checkpoint", session, "--summary", text, "--decision", text);
  await cli("artifact-add", session, "--kind", "log", "--path", product.write("a.log", ""), "--meta", `note=${text}`);
  gateway.become("reset");
  await cli("append-tool", run, "--name", "sh", "--arguments", JSON.stringify({ command: text }), "--text", text);

  for (const place of [gateway.seen.map(({ body }) => body).join(), everythingIn(path.join(home, "spool"))]) {
    expect(secrets.filter((secret) => place.includes(secret))).toEqual([]);
    expect(place).toContain(ids);
  }
});
