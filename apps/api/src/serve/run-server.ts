import type { AddressInfo } from "node:net";
import { ContinuityError } from "@agent-continuity/core/errors";
import { VERSION } from "@agent-continuity/home/installation";
import { createLogger } from "@agent-continuity/worker/logger";
import { JobQueue } from "@agent-continuity/worker/queue/job-queue";
import { Nudges } from "@agent-continuity/worker/scheduler";
import type { FastifyInstance } from "fastify";
import { buildApp, closeApp } from "../app.ts";
import { openDatabase } from "../database/open.ts";
import { reachDatabase } from "../database/probe.ts";
import { createMetrics } from "../metrics.ts";
import { serveTeamPage } from "../page/team-page.ts";
import { byBearerToken } from "./bearer.ts";
import { RateLimit } from "./rate-limit.ts";
import { readDatabase, readSettings, serverSettings } from "./settings.ts";
import { untilSignal } from "./until-signal.ts";

export async function runServer(flags: { host?: string; port?: string }, env: NodeJS.ProcessEnv): Promise<void> {
  const named = readDatabase(env);
  const settings = readSettings(serverSettings, { ...env, "--host": flags.host, "--port": flags.port });
  const log = createLogger("api", settings.AGENT_CONTINUITY_LOG_LEVEL, process.stdout.fd);
  const signalled = untilSignal(log);

  const redisUrl = settings.REDIS_URL;
  const nudges = new Nudges();
  const probe = await reachDatabase(named);
  const database = await openDatabase(probe, redisUrl ? { onAppend: nudges.note } : {});
  const { store } = database;
  const queue = redisUrl ? new JobQueue({ redisUrl, storeId: store.id }, log) : undefined;
  await queue?.firstAttempt;
  const stopNudging = queue && nudges.sendTo(queue, log);
  if (!queue) log.warn("REDIS_URL is not set, so workers will find new events only by their sweep");

  const identify = byBearerToken(store, new RateLimit(settings.AGENT_CONTINUITY_RATE_LIMIT));
  const app = buildApp({ store, identify, pingDatabase: database.ping, log, metrics: createMetrics(store, queue) });
  serveTeamPage(app, settings.AGENT_CONTINUITY_HOSTS);
  const url = await listen(app, settings["--host"], settings["--port"]);
  log.info({ url, version: VERSION }, "listening");

  await signalled;
  await closeApp(app);
  await stopNudging?.();
  await queue?.close();
  await database.close();
  log.info("stopped");
}

async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  await app.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
    throw new ContinuityError("invalid_input", `Cannot listen on ${host}, port ${port}: ${error.code}.`, {
      hint: "Choose another --host or --port.",
    });
  });
  const bound = app.server.address() as AddressInfo;
  return `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
}
