import { Worker } from "bullmq";
import type { Job } from "../jobs/job.ts";
import { describeFailure, type Logger } from "../logger.ts";
import { withinTime } from "../within-time.ts";
import { connectQueue, QUEUE_NAME, type QueueAddress, type QueueConnection } from "./connection.ts";

type Run = (job: Job) => Promise<void>;

const CONCURRENCY = 4;
const FINISH_WITHIN_MS = 10_000;

/** Takes jobs from the queue until the function that it gives is called. */
export function consumeJobs(address: QueueAddress, log: Logger, run: Run): () => Promise<void> {
  const stopping = new AbortController();
  const started = connectQueue(address, log, { signal: stopping.signal }).then(
    (connection) => connection && startWorker(connection, log, run),
  );
  return async () => {
    stopping.abort();
    const stop = await withinTime(1000, started).catch(() => undefined);
    await stop?.();
  };
}

function startWorker({ redis, prefix }: QueueConnection, log: Logger, run: Run): () => Promise<void> {
  const worker = new Worker<Job>(
    QUEUE_NAME,
    async ({ data: job, attemptsMade }) => {
      try {
        await run(job);
      } catch (error) {
        log.error({ job, attempt: attemptsMade + 1, err: error }, "job failed");
        // BullMQ keeps the reason in Redis, which must never hold what users wrote.
        throw new Error(describeFailure(error).message);
      }
    },
    {
      connection: redis,
      prefix,
      concurrency: CONCURRENCY,
      skipVersionCheck: true,
      // Jobs are short and safe to run twice, so those of a worker that died can be taken over soon.
      lockDuration: 10_000,
      stalledInterval: 5000,
      runRetryDelay: 1000,
    },
  );
  worker.on("error", (error) => log.debug({ err: error }, "the queue failed"));

  return async () => {
    const abandonRunningJobs = redis.status !== "ready";
    await withinTime(abandonRunningJobs ? 1000 : FINISH_WITHIN_MS, worker.close(abandonRunningJobs)).catch(() => {});
    redis.disconnect();
  };
}
