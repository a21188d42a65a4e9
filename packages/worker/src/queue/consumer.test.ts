import { randomUUID } from "node:crypto";
import { describeWithServices, testRedisUrl } from "@agent-continuity/tests/services";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { createLogger } from "../logger.ts";
import { consumeJobs } from "./consumer.ts";

describeWithServices("on a single Redis", () => {
  test("a job that version 0.1 queued is run", async () => {
    const address = { redisUrl: testRedisUrl(), storeId: randomUUID() };
    const connection = new Redis(address.redisUrl);
    const released = new Queue("jobs", { connection, prefix: `agent-continuity:${address.storeId}` });
    await released.add("retain", { kind: "retain" });

    let stop = async () => {};
    const job = await new Promise((resolve) => {
      stop = consumeJobs(address, createLogger("worker", "error", process.stderr.fd), async (taken) => resolve(taken));
    });
    await stop();
    await released.obliterate();
    await released.close();
    connection.disconnect();
    expect(job).toEqual({ kind: "retain" });
  });
});
