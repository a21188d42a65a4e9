import { once } from "node:events";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { type Job, jobKey } from "../jobs/job.ts";
import type { Logger } from "../logger.ts";
import type { JobSink } from "../scheduler.ts";
import { withinTime } from "../within-time.ts";
import { connectRedis, keyPrefix, QUEUE_NAME, type QueueAddress } from "./connection.ts";

const ANSWER_WITHIN_MS = 2000;

/** The producer's side of the queue. Nothing in it waits for a Redis that is down. */
export class JobQueue implements JobSink {
  /** Resolves once the first attempt to connect has succeeded or failed. */
  readonly firstAttempt: Promise<unknown>;
  readonly #redis: Redis;
  readonly #queue: Queue<Job>;

  constructor(address: QueueAddress, log: Logger) {
    this.#redis = connectRedis(address, log, { enableOfflineQueue: false });
    this.firstAttempt = withinTime(ANSWER_WITHIN_MS, once(this.#redis, "ready")).catch(() => {});
    this.#queue = new Queue<Job>(QUEUE_NAME, {
      connection: this.#redis,
      prefix: keyPrefix(address),
      // The check runs once, and an outage in the middle of it would break the queue for good.
      skipVersionCheck: true,
      defaultJobOptions: {
        attempts: 4,
        backoff: { type: "exponential", delay: 1000 },
        removeOnComplete: true,
        removeOnFail: { age: 86_400, count: 1000 },
      },
    });
    // The connection logs its own errors.
    this.#queue.on("error", () => {});
  }

  /** While Redis is down the jobs are dropped, since the sweep finds them again. */
  async add(jobs: Job[]): Promise<void> {
    if (jobs.length === 0 || this.#redis.status !== "ready") return;
    const entries = jobs.map((job) => ({
      name: job.kind,
      data: job,
      // Without keepLastIfActive, a nudge that arrives while its twin runs would be lost.
      opts: { deduplication: { id: jobKey(job), keepLastIfActive: true } },
    }));
    await withinTime(ANSWER_WITHIN_MS, this.#queue.addBulk(entries));
  }

  /** Rejects while Redis is down. */
  async counts(): Promise<{ waiting: number; failed: number }> {
    if (this.#redis.status !== "ready") throw new Error("Redis cannot be reached");
    const counts = await withinTime(ANSWER_WITHIN_MS, this.#queue.getJobCounts("waiting", "delayed", "failed"));
    return { waiting: (counts.waiting ?? 0) + (counts.delayed ?? 0), failed: counts.failed ?? 0 };
  }

  async close(): Promise<void> {
    await withinTime(ANSWER_WITHIN_MS, this.#queue.close()).catch(() => {});
    this.#redis.disconnect();
  }
}
