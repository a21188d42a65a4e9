import { Queue } from "bullmq";
import { type Job, jobKey } from "../jobs/job.ts";
import type { Logger } from "../logger.ts";
import type { JobSink } from "../scheduler.ts";
import { withinTime } from "../within-time.ts";
import { connectQueue, QUEUE_NAME, type QueueAddress, type QueueConnection } from "./connection.ts";

const ANSWER_WITHIN_MS = 2000;
/** Workers add a job at least this often. */
const REFUSAL_COUNTS_MS = 60_000;

/** The producer's side of the queue. Nothing in it waits for a Redis that is down. */
export class JobQueue implements JobSink {
  /** Resolves once Redis has answered, or has had its time to. */
  readonly firstAttempt: Promise<unknown>;
  readonly #closing = new AbortController();
  #open: { redis: QueueConnection["redis"]; queue: Queue<Job> } | undefined;
  #refusedAtMs = -Infinity;

  constructor(address: QueueAddress, log: Logger) {
    this.firstAttempt = withinTime(ANSWER_WITHIN_MS, this.#connect(address, log)).catch(() => {});
  }

  /** While Redis is down the jobs are dropped, since the sweep finds them again. */
  async add(jobs: Job[]): Promise<void> {
    if (jobs.length === 0 || this.#open?.redis.status !== "ready") return;
    const entries = jobs.map((job) => ({
      name: job.kind,
      data: job,
      // Without keepLastIfActive, a nudge that arrives while its twin runs would be lost.
      opts: { deduplication: { id: jobKey(job), keepLastIfActive: true } },
    }));
    try {
      await withinTime(ANSWER_WITHIN_MS, this.#open.queue.addBulk(entries));
      this.#refusedAtMs = -Infinity;
    } catch (error) {
      this.#refusedAtMs = performance.now();
      throw error;
    }
  }

  /** Rejects while Redis is down, and while it answers but takes no jobs, as when it is full or read-only. */
  async counts(): Promise<{ waiting: number; failed: number }> {
    if (this.#open?.redis.status !== "ready") throw new Error("Redis cannot be reached");
    if (performance.now() - this.#refusedAtMs < REFUSAL_COUNTS_MS) throw new Error("Redis refuses jobs");
    const counts = await withinTime(ANSWER_WITHIN_MS, this.#open.queue.getJobCounts("waiting", "delayed", "failed"));
    return { waiting: (counts.waiting ?? 0) + (counts.delayed ?? 0), failed: counts.failed ?? 0 };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    if (!this.#open) return;
    await withinTime(ANSWER_WITHIN_MS, this.#open.queue.close()).catch(() => {});
    this.#open.redis.disconnect();
  }

  async #connect(address: QueueAddress, log: Logger): Promise<void> {
    const connection = await connectQueue(address, log, { signal: this.#closing.signal, enableOfflineQueue: false });
    if (!connection) return;
    const { redis, prefix } = connection;
    const queue = new Queue<Job>(QUEUE_NAME, {
      connection: redis,
      prefix,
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
    queue.on("error", () => {});
    this.#open = { redis, queue };
  }
}
