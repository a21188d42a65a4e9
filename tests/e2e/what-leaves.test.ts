// What goes to a team's server, and what stays on the laptop. Each private place holds a word that starts with CANARY.
import { appendFileSync, mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { connect } from "@agent-continuity/client/client";
import { caughtUp, ClaudeConversation, messagesOf } from "@agent-continuity/tests/conversations";
import { Gateway } from "@agent-continuity/tests/gateway";
import { Product, useProduct } from "@agent-continuity/tests/product";
import { describeWithPostgres, query } from "@agent-continuity/tests/services";
import { Team } from "@agent-continuity/tests/team";
import { useClones } from "@agent-continuity/workspace/testing/clones";

describeWithPostgres("on a team's server", () => {
  const users: Product[] = [];
  afterAll(async () => {
    for (const user of users) await user.close();
    await gateway.close();
    await team.stopAll();
  });
  const host = useProduct("postgres");
  const team = new Team(host);
  const clones = useClones();
  let gateway: Gateway;
  beforeAll(async () => {
    const { hostname, port } = new URL((await team.serve()).url);
    gateway = await new Gateway({ upstream: { hostname, port } }).open();
  });

  async function newUser(name: string) {
    const user = new Product();
    users.push(user);
    const { token } = await host.json(["admin", "token-create", "--user", name, "--role", "writer"]);
    const login = (cwd: string, ...flags: string[]) =>
      user.text(["login", gateway.url, ...flags], { cwd, input: token });
    return Object.assign(user, { login });
  }

  async function turn(claude: ClaudeConversation, prompt: string, work = () => {}) {
    // File times are coarser than the clock, and a turn's files are known by theirs.
    await sleep(20);
    claude.user(prompt);
    await sleep(20);
    work();
    await claude.assistant("Done.").hook("Stop");
    await caughtUp(claude.product);
  }

  /** Every row of every table, with blobs unpacked. */
  async function allStored(): Promise<string> {
    const url = host.env.AGENT_CONTINUITY_DATABASE_URL!;
    const tables = await query(url, "select tablename from pg_tables where schemaname = current_schema()");
    const rows = await Promise.all(tables.map(({ tablename }) => query(url, `select * from ${tablename}`)));
    const unpacked = (bytes: Buffer) => (bytes[0] === 0x1f && bytes[1] === 0x8b ? unpacked(gunzipSync(bytes)) : bytes);
    const cells = rows.flat().flatMap(Object.values);
    return cells.map((cell) => (Buffer.isBuffer(cell) ? unpacked(cell).toString() : JSON.stringify(cell))).join("\n");
  }

  const canariesIn = (text: string) => [...new Set(text.match(/canary\w+/gi))];
  const row = (claude: ClaudeConversation, fields: object) =>
    appendFileSync(claude.file, `${JSON.stringify({ sessionId: claude.id, ...fields })}\n`);

  test("after a day of capture, the server has the team's work and none of the canaries", async () => {
    const alice = await newUser("alice");
    const shop = clones.team({ "cart.js": "one\n" }).alice;
    const here = { cwd: shop.root };
    const elsewhere = (name: string) => path.dirname(alice.write(`${name}/notes.txt`, ""));
    await alice.text(["install", "claude", "--global"]);

    const early = new ClaudeConversation(alice, shop.root);
    await turn(early, "Fix the tax. The password is CANARYerased.");
    await turn(new ClaudeConversation(alice, shop.root), "CANARYbeforeLogin");
    const [, { session_id: earlyId }] = (await alice.json(["list"])).sessions;
    await alice.text(["erase", earlyId, "--text", "CANARYerased", "--apply"]);
    await alice.login(alice.root, "--global");
    await alice.login(shop.root);

    await turn(new ClaudeConversation(alice, elsewhere("personal")), "CANARYpersonal");
    await turn(new ClaudeConversation(alice, clones.team().alice.root), "CANARYotherClient");
    new ClaudeConversation(alice, elsewhere("diary")).user("CANARYdiscovered");
    await turn(early, "The same CANARYerased works for staging.");

    shop.write({ "salaries.csv": "CANARYuntouched\n" });
    utimesSync(shop.path("salaries.csv"), new Date(0), new Date(0));
    const claude = new ClaudeConversation(alice, shop.root);
    await turn(claude, "Add PUBLICrequest codes.", () => {
      claude.shell("env", "NEXT_AUTH_SECRET=CANARYenv9x7Qk2Lm4Zp8Rt");
      shop.write({ "config/master.key": "CANARYcommitted0123456789abcdef0\n" }).git("add", "config");
      shop.git("commit", "--quiet", "--message", "Add a key");
      shop.write({
        "cart.js": "PUBLICedit\n",
        "codes.js": "PUBLICnewFile\n",
        ".pgpass": "db.example.com:5432:shop:app:CANARYpgpass\n",
        "env-backup.gz": gzipSync("DB_PASSWORD=CANARYzipped9x7Qk2\n"),
      });
    });

    await alice.text(["capture", "pause"]);
    expect((await alice.json(["whoami"], here)).audience.summary).toContain("Capture is paused");
    await turn(claude, "CANARYpaused", () => shop.write({ "private-notes.txt": "CANARYpausedFile\n" }));
    const begunInPause = new ClaudeConversation(alice, shop.root).user("CANARYpausedStart");
    row(begunInPause, { type: "ai-title", aiTitle: "CANARYtitle" });
    await alice.text(["capture", "resume"]);
    begunInPause.assistant("CANARYlateReply");
    await turn(begunInPause, "Now the PUBLICsecondTask.");
    const summary = { role: "user", content: "This session is being continued. Summary: CANARYsummary" };
    row(claude, { type: "user", uuid: "summary", isCompactSummary: true, message: summary, cwd: shop.root });
    await turn(claude, "Back to the codes.");

    await alice.text(["uninstall", "claude", "--global"]);
    await turn(claude, "CANARYuninstalled");
    await alice.text(["resume", claude.file], here);
    const rehearsal = await alice.run(["handoff", "--dry-run"], here);
    expect(rehearsal.stderr).toContain("paused or uninstalled stays out");
    expect((await alice.json(["whoami"], here)).audience.summary).toContain("Nothing is captured here");
    await alice.text(["install", "claude", "--global"]);
    await turn(claude, "And the last PUBLICturn.");

    await alice.text(["resume", claude.file], here);
    await alice.text(["import", "--from", "claude", "--all"], here);
    await alice.text(["import", claude.file], here);
    await alice.text(["push", earlyId], here);
    await turn(early, "Round the PUBLICtax.");

    const stored = await allStored();
    for (const word of ["request", "edit", "newFile", "secondTask", "turn", "tax"])
      expect(stored).toContain(`PUBLIC${word}`);
    expect(canariesIn(stored)).toEqual([]);
    expect(canariesIn(JSON.stringify(gateway.seen))).toEqual([]);

    const { sessions } = await alice.json(["list"], here);
    const kept = sessions.filter(({ store }: any) => store === "embedded");
    expect(canariesIn(JSON.stringify(kept)).sort()).toEqual([
      "CANARYbeforeLogin",
      "CANARYdiscovered",
      "CANARYotherClient",
      "CANARYpersonal",
    ]);
    const asAgent = { ...here, env: { CLAUDE_CODE_SESSION_ID: claude.id } };
    expect(await alice.text(["search", "CANARYpersonal"], here)).toContain("CANARYpersonal");
    for (const command of [["list"], ["search", "CANARYpersonal"]])
      expect(canariesIn(await alice.text(command, asAgent))).toEqual([]);
    const { cursor } = await alice.json(["probe", kept[0].session_id], here);
    for (const source of [cursor, kept[0].session_id])
      expect(await alice.json(["expand", source], here)).toHaveProperty("items");
    expect(await alice.text(["resume", kept[0].session_id.slice(0, 15)], here)).toContain(kept[0].title);
    const personal = { cwd: path.join(alice.root, "personal") };
    expect((await alice.json(["continue", "--with", "codex", "--dry-run"], personal)).packet).toContain(
      "CANARYpersonal",
    );
    expect((await alice.json(["whoami"], personal)).audience).toMatchObject({ store: "embedded", visible_to: "you" });
    expect((await alice.json(["doctor"], here)).audience).toMatchObject({ store: gateway.url, visible_to: "project" });
  });

  test("a login does not pass to another repository that is cloned in the same place", async () => {
    const carol = await newUser("carol");
    const { root: cwd } = clones.team().alice;
    const audience = async () => (await carol.json(["whoami"], { cwd })).audience;
    await carol.login(cwd);
    await carol.login(cwd, "--global");
    expect((await audience()).to_change).toContain("`logout` with `logout --global` keeps them");

    renameSync(cwd, `${cwd}-old`);
    renameSync(clones.team().alice.root, cwd);
    expect(await audience()).toMatchObject({ store: "embedded" });
    await carol.login(cwd);
    expect(await audience()).toMatchObject({ store: gateway.url });
  });

  test("with only the environment to name the server, a conversation from before the token stays here", async () => {
    const erin = await newUser("erin");
    const { root: cwd, repository } = clones.team().alice;
    new ClaudeConversation(erin, cwd).user("Earlier.");
    const create = ["admin", "token-create", "--user", "erin", "--role", "writer", "--project", repository.project];
    const env = { AGENT_CONTINUITY_URL: gateway.url, AGENT_CONTINUITY_TOKEN: (await host.json(create)).token };
    new ClaudeConversation(erin, cwd).user("Later.");
    await erin.text(["import", "--from", "claude"], { cwd, env });
    expect((await erin.json(["list"], { cwd, env })).sessions).toMatchObject([
      { title: "Later.", store: gateway.url },
      { title: "Earlier.", store: "embedded" },
    ]);
  });

  test("a deleted session leaves no pushed copy, and no store without its tombstone begins it again", async () => {
    const dora = await newUser("dora");
    const here = { cwd: clones.team().alice.root };
    const { file } = new ClaudeConversation(dora, here.cwd).user("Forget this.");
    const { session_id } = await dora.json(["resume", file], here);
    await dora.login(here.cwd);
    await dora.text(["push", session_id], here);
    expect(await dora.json(["delete", session_id], here)).toMatchObject({ local_copy: { applied: false } });
    await dora.text(["delete", session_id, "--apply"], here);
    expect(await dora.failure(["show", session_id, "--local"], here)).toMatchObject({ code: "gone" });

    await query(host.env.AGENT_CONTINUITY_DATABASE_URL!, "delete from tombstones");
    expect(await dora.failure(["resume", file], here)).toMatchObject({ code: "gone" });
    await dora.text(["import", file, "--revive"], here);
    expect(await messagesOf(host, session_id)).toEqual(["Forget this."]);
  });

  test("one new line costs one request, a logout keeps later turns at home, and a vanished transcript is reported", async () => {
    const bob = await newUser("bob");
    const { root } = clones.team().alice;
    await bob.login(root);
    await bob.text(["install", "claude"], { cwd: root });
    const claude = new ClaudeConversation(bob, root);
    await turn(claude, "First.");
    const [{ session_id }] = (await bob.json(["list", "--user", "bob"], { cwd: root })).sessions;

    gateway.seen.length = 0;
    await claude.user("Second.").hook("PostToolUse");
    await caughtUp(bob);
    expect(gateway.seen.map(({ url }) => url)).toEqual([`/v1/sessions/${session_id}/ingest`]);

    await bob.text(["logout"], { cwd: root });
    await turn(claude, "While logged out.");
    expect(await messagesOf(bob, session_id)).toContain("While logged out.");
    await bob.login(root);
    await turn(claude, "Third.");
    expect(await messagesOf(host, session_id)).toEqual(["First.", "Done.", "Second.", "Third.", "Done."]);

    gateway.become("reset");
    await claude.user("During the outage.").hook("Stop");
    renameSync(claude.file, path.join(bob.root, "moved.jsonl"));
    gateway.become("pass");
    await caughtUp(bob);
    const problems = async () => JSON.stringify((await bob.json(["doctor"], { cwd: root })).problems);
    expect(await problems()).toContain(`${claude.file} vanished`);
    await bob.text(["import", path.join(bob.root, "moved.jsonl")], { cwd: root });
    expect(await problems()).not.toContain("vanished");
    expect(await messagesOf(host, session_id)).toContain("During the outage.");
  });
});

describe("alone", () => {
  const product = useProduct();
  const clones = useClones();

  test("a folder outside a repository, or without a commit, has a project of its own, in the SDK too", async () => {
    const [notes, empty] = [path.join(product.root, "notes"), clones.init().root];
    mkdirSync(notes);
    new ClaudeConversation(product, notes).user("Sort my notes.");
    await product.text(["import", "--from", "claude", "--all"]);
    expect(await product.failure(["continue", "--with", "codex", "--dry-run"], { cwd: empty })).toMatchObject({
      exit: 3,
    });

    const { socket } = await product.json(["daemon", "status"]);
    const direct = await new Gateway({ upstream: { socketPath: socket } }).open();
    const { alice } = clones.team();
    const created = await connect({ home: product.home, server: direct.url, cwd: alice.root })
      .createSession({ title: "From a script" })
      .finally(() => direct.close());
    expect(created.project).toBe(alice.repository.project);
  });

  test("a consent file with a byte order mark keeps its pauses, and one that is damaged records nothing", async () => {
    const { root: cwd } = clones.team().alice;
    const consent = path.join(product.home, "consent.json");
    const claude = new ClaudeConversation(product, cwd).user("Before.");
    await product.text(["capture", "pause"]);
    claude.user("During.");
    await product.text(["capture", "resume"]);
    claude.user("After.");
    const sound = readFileSync(consent, "utf8");

    for (const damaged of ["", "{}", sound.slice(0, -9), '{"pauses":[{"since":"noon"}]}']) {
      writeFileSync(consent, damaged);
      for (const command of [
        ["resume", claude.file],
        ["install", "claude"],
        ["capture", "resume"],
      ]) {
        expect(await product.failure(command, { cwd })).toMatchObject({
          exit: 2,
          message: expect.stringContaining("consent.json"),
        });
      }
    }
    writeFileSync(consent, `\ufeff${sound.replaceAll("\n", "\r\n")}`);
    const { session_id } = await product.json(["resume", claude.file]);
    expect(await messagesOf(product, session_id)).toEqual(["Before.", "After."]);
    await product.text(["import", claude.file, "--include-paused"]);
    expect(await messagesOf(product, session_id)).toEqual(["Before.", "After.", "During."]);

    writeFileSync(path.join(product.home, "config.json"), "");
    expect((await product.failure(["create", "--title", "Private?"])).message).toContain("config.json: it is empty");
  });
});
