// The server and a worker on a real Redis cluster of three nodes.
import { mkdirSync } from "node:fs";
import path from "node:path";
import { Redis } from "ioredis";
import { findRedis } from "../../infra/local/redis.mjs";
import { childService, freePort } from "../../infra/local/service.mjs";
import { eventually } from "../support/eventually.ts";
import { useProduct } from "../support/product.ts";
import { hasPostgres } from "../support/services.ts";
import { HttpUser, Team } from "../support/team.ts";

const SLOTS = 16_384;
const PASSWORD = "for-this-test";

(hasPostgres && findRedis() ? describe : describe.skip)("on Redis in cluster mode", () => {
  const nodes: { port: number; bus: number; client: Redis; stop(): unknown }[] = [];
  afterAll(async () => {
    await team.stopAll();
    for (const { client } of nodes) client.disconnect();
    await Promise.all(nodes.map((node) => node.stop()));
  });
  const product = useProduct("postgres");
  const team = new Team(product);

  async function startNode(index: number) {
    const [port, bus, cwd] = [await freePort(), await freePort(), path.join(product.root, `redis-${index}`)];
    mkdirSync(cwd);
    const settings = {
      bind: "127.0.0.1",
      port,
      requirepass: PASSWORD,
      save: "",
      "cluster-enabled": "yes",
      "cluster-port": bus,
    };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const server = childService({ program: findRedis(), args, options: { cwd }, ready: /Ready to accept/ });
    await server.start();
    const client = new Redis({ host: "127.0.0.1", port, password: PASSWORD });
    nodes.push({ port, bus, client, stop: () => server.stop() });
    return client;
  }

  test("jobs run though the URL names a node that holds none of their keys, and a full Redis is not up", async () => {
    const [seed, ...holders] = [await startNode(0), await startNode(1), await startNode(2)];
    for (const [index, holder] of holders.entries()) {
      await holder.call("cluster", "addslotsrange", (index * SLOTS) / 2, ((index + 1) * SLOTS) / 2 - 1);
    }
    for (const { port, bus } of nodes.slice(1)) await seed.call("cluster", "meet", "127.0.0.1", port, bus);

    product.env.REDIS_URL = `redis://:${PASSWORD}@127.0.0.1:${nodes[0]!.port}`;
    const token = await team.firstToken();
    const [server] = await Promise.all([team.serve(), team.work()]);
    const user = new HttpUser(server.url, token);
    const task = await user.startTask();
    await task.say("sharded");
    await eventually(async () => {
      expect([await user.metric("projection_lag_events"), await user.metric("queue_up")]).toEqual([0, 1]);
    });

    for (const holder of holders) await holder.config("SET", "maxmemory", "1");
    await eventually(async () => {
      await task.say("no room");
      expect(await user.metric("queue_up")).toBe(0);
    });
  });
});
