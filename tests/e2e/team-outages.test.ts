// The server and a worker on a Postgres and a Redis of this file's own, which it stops and starts.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { eventually } from "@agent-continuity/tests/eventually";
import { Product } from "@agent-continuity/tests/product";
import { query } from "@agent-continuity/tests/services";
import { HttpUser, Team } from "@agent-continuity/tests/team";
import { localPostgres } from "../../infra/local/postgres.mjs";
import { localRedis } from "../../infra/local/redis.mjs";
import { freePort, newPassword } from "../../infra/local/service.mjs";

const product = new Product();
// Under root, Postgres runs as another user, who must be able to pass through.
chmodSync(product.root, 0o711);
const place = async (name: string) => ({
  folder: path.join(product.root, name),
  port: await freePort(),
  password: newPassword(),
});
const healthFile = path.join(product.root, "healthy");
const postgres = localPostgres(await place("postgres"))!;
const redis = localRedis(await place("redis"))!;

(postgres && redis ? describe : describe.skip)("outages", () => {
  const team = new Team(product);
  let user: HttpUser;
  let task: Awaited<ReturnType<HttpUser["startTask"]>>;

  async function expectCaughtUp() {
    const lagging =
      "select 1 from branches join projections using (session_id, branch_id) where least(position, indexed_position) < head_position";
    await eventually(async () => expect(await query(postgres.url, lagging)).toEqual([]));
  }

  async function expectWritesAndReads(text: string) {
    expect((await task.say(text)).status).toBe(200);
    expect(JSON.stringify((await user.get(`${task.path}/resume`)).body)).toContain(text);
  }

  beforeAll(async () => {
    await postgres.start();
    Object.assign(product.env, { AGENT_CONTINUITY_DATABASE_URL: postgres.url, REDIS_URL: redis.url });
    const [server] = await Promise.all([team.serve(), team.work({ AGENT_CONTINUITY_HEALTH_FILE: healthFile })]);
    user = new HttpUser(server.url, await team.firstToken());
    task = await user.startTask();
  });

  afterAll(async () => {
    await team.stopAll();
    await Promise.all([postgres.stop(), redis.stop()]);
    await product.close();
  });

  test("with Redis absent from the start, appends and reads go on, and projections catch up when it comes", async () => {
    await expectWritesAndReads("before there was a Redis");
    expect(await user.metric("queue_up")).toBe(0);
    expect(await user.metric("projection_lag_events")).toBeGreaterThan(0);
    expect(existsSync(healthFile)).toBe(false);

    await redis.start();
    await expectCaughtUp();
    await eventually(() => expect(existsSync(healthFile)).toBe(true));
  });

  test("a Redis that is killed, and comes back empty, loses nothing", async () => {
    await redis.stop("SIGKILL");
    await expectWritesAndReads("while Redis was down");

    await redis.start();
    await expectCaughtUp();
  });

  test("without Postgres the server says so and stays alive, and carries on when it is back", async () => {
    await postgres.stop("SIGQUIT");
    const refused = await task.say("while Postgres was down");

    expect(refused).toMatchObject({ status: 503, body: { error: { code: "unreachable" } } });
    expect(refused.headers.get("retry-after")).toBe("1");
    expect([(await user.get("/healthz")).status, (await user.get("/readyz")).status]).toEqual([200, 503]);

    await postgres.start();
    await eventually(async () => expect((await user.get("/readyz")).status).toBe(200));
    await expectWritesAndReads("after the restart");
    await expectCaughtUp();
  });

  test("a request to a Postgres that hangs is refused, not held for ever", async () => {
    const backends = await query(postgres.url, "select pid from pg_stat_activity where pid <> pg_backend_pid()");
    const postmaster = Number.parseInt(readFileSync(path.join(product.root, "postgres/data/postmaster.pid"), "utf8"));
    const pids = [postmaster, ...backends.map(({ pid }) => pid)];
    // Not process.kill, which throws if an idle connection has closed since.
    spawnSync("sh", ["-c", `kill -STOP ${pids.join(" ")}`]);
    const refused = await task
      .say("while Postgres hung")
      .finally(() => spawnSync("sh", ["-c", `kill -CONT ${pids.join(" ")}`]));

    expect(refused).toMatchObject({ status: 503, body: { error: { code: "unreachable" } } });
    await eventually(async () => expect((await user.get("/readyz")).status).toBe(200));
    await expectWritesAndReads("after the hang");
  });

  test("both stop cleanly while Postgres and Redis are down", async () => {
    await Promise.all([postgres.stop(), redis.stop()]);
    expect(await Promise.all(team.running.map((each) => each.stop()))).toEqual([0, 0]);
    expect(team.running.map(({ output }) => output.stderr)).toEqual(["", ""]);
  });
});
