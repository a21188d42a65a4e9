import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { daemonStatus, ensureDaemon } from "@agent-continuity/client/daemon/daemon";
import { daemonAddress, latestGeneration, ownerSocket } from "@agent-continuity/home/daemon-address";
import { VERSION } from "@agent-continuity/home/installation";
import { namedDatabase } from "@agent-continuity/home/named-database";
import { privateFolder } from "@agent-continuity/home/paths";
import { eventually } from "@agent-continuity/tests/eventually";
import { isRunning } from "@agent-continuity/home/process-state";
import { useProduct } from "@agent-continuity/tests/product";
import { createTestDatabase, describeWithPostgres } from "@agent-continuity/tests/services";
import { freePort } from "../../infra/local/service.mjs";

describe("one daemon owns the embedded store", () => {
  const product = useProduct("embedded");
  const writers = Array.from({ length: 12 }, (_, index) => index);
  let sessionId: string;
  let runId: string;

  const append = (text: string) => product.json(["append-user", runId, "--session-id", sessionId, "--text", text]);
  const daemonPid = async (): Promise<number> => (await product.json(["daemon", "status"])).pid;

  async function expectStoredOnce(acknowledged: { event_id: string }[]) {
    const stored = (await product.log(sessionId)).map((event) => event.event_id);
    for (const { event_id } of acknowledged) expect(stored.filter((id) => id === event_id)).toHaveLength(1);
    expect(await product.json(["verify", sessionId])).toMatchObject({ valid: true });
  }

  test("asking for its status starts nothing and makes no folder", async () => {
    expect(await product.json(["daemon", "status"])).toEqual({ running: false });
    expect(existsSync(product.home)).toBe(false);
  });

  test("12 processes that race to its very first start all end up in one store", async () => {
    const created = await Promise.all(writers.map((index) => product.json(["create", "--title", `task ${index}`])));

    expect(created.filter((session) => session.spooled)).toEqual([]);
    expect((await product.json(["list", "--all"])).sessions).toHaveLength(12);
    expect(statSync(product.home).mode & 0o777).toBe(0o700);
    sessionId = created[0].session_id;
    runId = (await product.json(["begin-run", sessionId, "--agent", "codex"])).run_id;
  });

  test("12 processes append at once from a cold start, and each event is there once", async () => {
    const pid = await daemonPid();
    expect(await product.json(["daemon", "stop"])).toMatchObject({ stopped: true });
    await eventually(() => expect(isRunning(pid)).toBe(false));

    const acknowledged = await Promise.all(writers.map((index) => append(`cold ${index}`)));

    expect(acknowledged.filter((event) => event.spooled)).toEqual([]);
    await expectStoredOnce(acknowledged);
  });

  test("kill -9 in the middle of appends loses nothing that was acknowledged", async () => {
    const pid = await daemonPid();
    const appends = writers.slice(0, 6).map((index) => append(`killed ${index}`));
    await Promise.race(appends);
    process.kill(pid, "SIGKILL");

    await expectStoredOnce(await Promise.all(appends));
    expect(await daemonPid()).not.toBe(pid);
    expect(
      readdirSync(path.join(product.home, "daemon/embedded")).filter((name) => name.startsWith("owner")),
    ).toHaveLength(1);
  });

  test("it ends by itself when left idle", async () => {
    await product.json(["daemon", "stop"]);
    await product.json(["list"], { env: { AGENT_CONTINUITY_IDLE_SECONDS: "1" } });
    const lockFile = path.join(product.home, "store/postmaster.pid");

    await eventually(() => expect(existsSync(lockFile)).toBe(false));
    await eventually(async () => expect(await daemonStatus(product.home)).toEqual({ running: false }));
  });

  test("a damaged data folder is named as the cause, and left as it is", async () => {
    const control = path.join(product.home, "store/global/pg_control");
    writeFileSync(control, "damaged");

    expect(await product.failure(["list"])).toMatchObject({ exit: 7, message: expect.stringContaining("pg_control") });
    expect(statSync(control).size).toBe(7);
  });
});

describe("the home folder", () => {
  const product = useProduct();

  test("may have a path far longer than a socket's, and deleting it ends the daemon", async () => {
    const home = path.join(product.root, "数据 ".repeat(20), "h".repeat(100));
    await product.json(["--home", home, "list"]);
    const { pid } = await product.json(["--home", home, "daemon", "status"]);
    expect(isRunning(pid)).toBe(true);

    rmSync(home, { recursive: true });

    await eventually(() => expect(isRunning(pid)).toBe(false));
    expect(existsSync(home)).toBe(false);
  });

  test("is named as the cause when the daemon's files cannot be made in it", async () => {
    const home = path.join(product.root, "blocked");
    mkdirSync(home);
    writeFileSync(path.join(home, "daemon"), "");

    expect(await product.failure(["--home", home, "list"])).toMatchObject({
      exit: 7,
      message: expect.stringContaining(home),
    });
  });
});

describe("a daemon of another release", () => {
  const product = useProduct();

  /** Holds the lock as a daemon of `version` would, and gives it up when asked. */
  async function standIn(version: string) {
    const address = daemonAddress(product.home, product.env.AGENT_CONTINUITY_DATABASE_URL);
    const report = { state: "ready", pid: process.pid, version, program: { path: "", build: null } };
    const server = createServer((visitor) => {
      visitor.write(`${JSON.stringify(report)}\n`);
      visitor
        .on("error", () => {})
        .on("data", () => {
          server.close();
          visitor.destroy();
        });
    });
    privateFolder(address.folder);
    await once(server.listen(ownerSocket(address, latestGeneration(address) + 1)), "listening");
    return server;
  }

  test("is left in place if it is newer", async () => {
    const newer = await standIn("999.0.0");
    await ensureDaemon(product.home, { database: namedDatabase(product.env) });
    expect(await daemonStatus(product.home, { database: namedDatabase(product.env) })).toMatchObject({
      version: "999.0.0",
    });
    await once(newer.close(), "close");
  });

  test("is replaced if it is older", async () => {
    await standIn("0.0.1");
    await product.json(["list"]);
    expect(await product.json(["daemon", "status"])).toMatchObject({ state: "ready", version: VERSION });
  });
});

describeWithPostgres("with AGENT_CONTINUITY_DATABASE_URL", () => {
  const product = useProduct("postgres");

  test("each database has a daemon of its own, and the embedded store is not touched", async () => {
    const other = await createTestDatabase();
    const env = { AGENT_CONTINUITY_DATABASE_URL: other.url };
    try {
      await product.json(["create", "--title", "in the first database"]);
      expect((await product.json(["list", "--all"], { env })).sessions).toEqual([]);
      expect(await product.json(["--local", "daemon", "status"])).toEqual({ running: false });
      expect(existsSync(path.join(product.home, "store"))).toBe(false);
    } finally {
      await product.json(["daemon", "stop"], { env });
      await other.drop();
    }
  });

  test("a write is spooled while the daemon is suspended", async () => {
    await product.json(["list"]);
    const { pid } = await product.json(["daemon", "status"]);
    process.kill(pid, "SIGSTOP");
    try {
      const env = { AGENT_CONTINUITY_TIMEOUT_MS: "200" };
      expect(await product.json(["create", "--title", "meanwhile"], { env })).toMatchObject({ spooled: true });
    } finally {
      process.kill(pid, "SIGCONT");
    }
  });

  test("a database that accepts a connection and says nothing is named as the cause", async () => {
    const silent = createServer((connection) => connection.resume()).listen(0, "127.0.0.1");
    await once(silent, "listening");
    const env = {
      AGENT_CONTINUITY_DATABASE_URL: `postgres://127.0.0.1:${(silent.address() as AddressInfo).port}/none`,
    };

    await expect(ensureDaemon(product.home, { database: namedDatabase(env), env: {}, answerMs: 100 })).rejects.toThrow(
      /Postgres database does not answer/,
    );
    await once(silent.close(), "close");
  });

  test("a database that is down is named as the cause, without its password", async () => {
    const env = { AGENT_CONTINUITY_DATABASE_URL: `postgres://user:hunter2hunter2@127.0.0.1:${await freePort()}/none` };
    const failure = await product.failure(["list"], { env });

    expect(failure).toMatchObject({ exit: 7, message: expect.stringContaining("ECONNREFUSED") });
    expect(JSON.stringify(failure)).not.toContain("hunter2");
  });
});
