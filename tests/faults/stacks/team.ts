// Two API processes, a worker, and a Postgres and a Redis of their own.
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { eventually } from "@agent-continuity/tests/eventually";
import { Product } from "@agent-continuity/tests/product";
import { query } from "@agent-continuity/tests/services";
import { Redis } from "ioredis";
import { findPostgres, localPostgres } from "../../../infra/local/postgres.mjs";
import { findRedis, localRedis } from "../../../infra/local/redis.mjs";
import { childService, freePort, newPassword } from "../../../infra/local/service.mjs";
import { demand } from "../clients/http.ts";
import type { Disk } from "./disk.ts";
import type { Fault, Stack } from "./stack.ts";
import { Supervised } from "./supervised.ts";

export const canRunTeam = Boolean(findPostgres() && findRedis());

export async function withTeamStack<T>(disk: Disk, use: (stack: Stack) => Promise<T>): Promise<T> {
  const product = new Product();
  const place = async (folder: string) => ({ folder, port: await freePort(), password: newPassword() });
  const database = localPostgres(await place(path.join(disk.folder, "postgres")))!;
  const queue = localRedis(await place(path.join(product.root, "redis")))!;
  const addresses = [await freePort(), await freePort()].map((port) => ({ host: "127.0.0.1" as const, port }));

  let log = "";
  const env = {
    ...product.env,
    AGENT_CONTINUITY_DATABASE_URL: database.url,
    REDIS_URL: queue.url,
    AGENT_CONTINUITY_RATE_LIMIT: "0",
  };
  const program = installedPath("bin/agent-continuity");
  const onOutput = (text: string) => void (log += text);
  const ours = (name: string, args: string[], ready: RegExp) =>
    new Supervised(name, childService({ program, args, options: { env }, ready, onOutput }));
  const postgres = new Supervised("Postgres", database);
  const redis = new Supervised("Redis", queue);
  const worker = ours("worker", ["worker"], /"working"/);
  const apis = addresses.map(({ port }) => ours("API", ["serve", "--port", String(port)], /"listening"/));

  try {
    await Promise.all([postgres.start(), redis.start()]);
    const [token] = await Promise.all([firstToken(product, env), ...[worker, ...apis].map((each) => each.start())]);
    const tokenFor = async (user: string) =>
      (await demand(addresses[0]!, { path: "/v1/admin/tokens", token, body: { user, role: "admin" } })).token;
    return await use({
      product,
      addresses,
      tokenFor,
      commandEnv: { AGENT_CONTINUITY_URL: `http://127.0.0.1:${addresses[0]!.port}`, AGENT_CONTINUITY_TOKEN: token },
      faults: [
        ...[...apis, worker, redis, postgres].map((each) => each.killed),
        apis[1]!.frozen,
        worker.frozen,
        redisFlushed(queue.url),
        walWriterKilled(database.url),
      ],
      revive: () => postgres.start(),
      inspect: (read) => read((statement) => query(database.url, statement)),
      log: () => log,
    });
  } finally {
    await Promise.all([...apis, worker, redis].map((each) => each.stop("SIGKILL")));
    await postgres.stop("SIGQUIT");
    await product.close();
  }
}

/** The daemon that this starts is stopped again, or it would do the worker's jobs. */
async function firstToken(product: Product, env: Record<string, string>): Promise<string> {
  const created = product.json(["admin", "token-create", "--user", "admin", "--role", "admin"], { env });
  return (await created.finally(() => product.run(["daemon", "stop"], { env }))).token;
}

function redisFlushed(url: string): Fault {
  return {
    name: "Redis flushed",
    kills: false,
    async strike() {
      const redis = new Redis(url);
      await redis.flushall().finally(() => redis.disconnect());
    },
  };
}

/** Postgres answers this by ending every connection at once, in mid-commit too, and recovering from its log. */
function walWriterKilled(url: string): Fault {
  return {
    name: "Postgres's WAL writer killed",
    kills: true,
    async strike() {
      const walWriter = async () =>
        (await query(url, "select pid from pg_stat_activity where backend_type = 'walwriter'"))[0].pid;
      const pid = await eventually(walWriter);
      process.kill(pid, "SIGKILL");
      await eventually(async () => expect(await walWriter()).not.toBe(pid));
    },
  };
}
