import { writeFile } from "node:fs/promises";
import { VERSION } from "@agent-continuity/home/installation";
import { runJob } from "@agent-continuity/worker/jobs/run-job";
import { createLogger } from "@agent-continuity/worker/logger";
import { consumeJobs } from "@agent-continuity/worker/queue/consumer";
import { JobQueue } from "@agent-continuity/worker/queue/job-queue";
import { repeat } from "@agent-continuity/worker/repeat";
import { scheduleJobs } from "@agent-continuity/worker/scheduler";
import { openDatabase } from "../database/open.ts";
import { reachDatabase } from "../database/probe.ts";
import { readDatabase, readSettings, workerSettings } from "./settings.ts";
import { untilSignal } from "./until-signal.ts";

const HEALTH_MS = 5000;

export async function runWorker(env: NodeJS.ProcessEnv): Promise<void> {
  const named = readDatabase(env);
  const settings = readSettings(workerSettings, env);
  const log = createLogger("worker", settings.AGENT_CONTINUITY_LOG_LEVEL, process.stdout.fd);
  const signalled = untilSignal(log);

  const probe = await reachDatabase(named);
  const database = await openDatabase(probe);
  const { store } = database;
  const address = { redisUrl: settings.REDIS_URL, storeId: store.id };
  const queue = new JobQueue(address, log);
  const stopConsuming = consumeJobs(address, log, async (job) => queue.add(await runJob(store, job)));
  await queue.firstAttempt;
  const stopScheduling = scheduleJobs(store, queue, log);
  const stopReporting = repeat("health", HEALTH_MS, log, async () => {
    const file = settings.AGENT_CONTINUITY_HEALTH_FILE;
    if (file === undefined) return;
    await Promise.all([database.ping(), queue.counts()]);
    await writeFile(file, new Date().toISOString());
  });
  log.info({ version: VERSION }, "working");

  await signalled;
  await Promise.all([stopScheduling(), stopReporting()]);
  await stopConsuming();
  await queue.close();
  await database.close();
  log.info("stopped");
}
