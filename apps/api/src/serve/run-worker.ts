import { VERSION } from "@agent-continuity/home/installation";
import { runJob } from "@agent-continuity/worker/jobs/run-job";
import { createLogger } from "@agent-continuity/worker/logger";
import { consumeJobs } from "@agent-continuity/worker/queue/consumer";
import { JobQueue } from "@agent-continuity/worker/queue/job-queue";
import { scheduleJobs } from "@agent-continuity/worker/scheduler";
import { openDatabase } from "../database.ts";
import { readSettings, workerSettings } from "./settings.ts";
import { untilSignal } from "./until-signal.ts";

export async function runWorker(env: NodeJS.ProcessEnv): Promise<void> {
  const settings = readSettings(workerSettings, env);
  const log = createLogger("worker", settings.AGENT_CONTINUITY_LOG_LEVEL, process.stdout.fd);
  const signalled = untilSignal(log);

  const database = await openDatabase(settings.DATABASE_URL);
  const { store } = database;
  const address = { redisUrl: settings.REDIS_URL, storeId: store.id };
  const queue = new JobQueue(address, log);
  const stopConsuming = consumeJobs(address, log, async (job) => queue.add(await runJob(store, job)));
  await queue.firstAttempt;
  const stopScheduling = scheduleJobs(store, queue, log);
  log.info({ version: VERSION }, "working");

  await signalled;
  await stopScheduling();
  await stopConsuming();
  await queue.close();
  await database.close();
  log.info("stopped");
}
