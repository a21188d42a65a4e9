// What the daemon runs once it holds the lock: the store, its jobs, and the API on the private socket.
import { rmSync } from "node:fs";
import { userInfo } from "node:os";
import type { DaemonAddress } from "@agent-continuity/home/daemon-address";
import { localCaller } from "@agent-continuity/store/access/users";
import { openPglite } from "@agent-continuity/store/engines/pglite";
import type { Backend } from "@agent-continuity/store/engines/pglite-backend";
import { keepUp } from "@agent-continuity/store/engines/pglite-upkeep";
import { openStore, type StoreOptions } from "@agent-continuity/store/open-store";
import { runJob } from "@agent-continuity/worker/jobs/run-job";
import { LocalRunner } from "@agent-continuity/worker/local-runner";
import { createLogger, type Logger } from "@agent-continuity/worker/logger";
import { repeat } from "@agent-continuity/worker/repeat";
import { Nudges, scheduleJobs } from "@agent-continuity/worker/scheduler";
import { buildApp, closeApp } from "../app.ts";
import { type OpenDatabase, openDatabase } from "../database/open.ts";
import type { Probe } from "../database/probe.ts";
import { FOR_ONE_USER, Load } from "../http/load.ts";
import { createMetrics } from "../metrics.ts";
import { LocalPage } from "../page/local-page.ts";
import type { DataFolder } from "./data-folder.ts";

export interface Embedded extends DataFolder {
  starting: Promise<Backend>;
}

export interface LocalServiceOptions {
  address: DaemonAddress;
  source: Embedded | { probe: Probe };
  assertOwner: () => void;
  /** Told of each request. */
  onUse: () => void;
}

export interface LocalService {
  isBusy(): boolean;
  close(): Promise<void>;
}

const UPKEEP_MS = 10_000;
/** The command that started the daemon goes before its chores. */
const HEAD_START_MS = 300;
const QUIET_MS = 50;

export async function startLocalService(options: LocalServiceOptions): Promise<LocalService> {
  const { address, source, assertOwner, onUse } = options;
  const log = createLogger("daemon", "warn", process.stderr.fd);
  const nudges = new Nudges();
  const storeOptions = { onAppend: nudges.note };
  const database = await ("probe" in source
    ? openDatabase(source.probe, storeOptions)
    : openEmbedded(source, assertOwner, storeOptions, log));
  const { store } = database;

  const caller = await localCaller(store, userName());
  const runner = new LocalRunner((job) => nudges.lull().then(() => runJob(store, job)), log);
  const load = new Load(FOR_ONE_USER);
  let warmUp: NodeJS.Timeout | undefined;
  const identify = () => {
    onUse();
    warmUp ??= loadTokenizerWhenQuiet(load);
    warmUp.refresh();
    return caller;
  };
  const appOptions = {
    store,
    identify,
    pingDatabase: database.ping,
    log,
    load,
    metrics: createMetrics(store, runner),
  };
  const app = buildApp(appOptions);
  const page = new LocalPage(app, appOptions);
  rmSync(address.apiSocket, { force: true });
  await app.listen({ path: address.apiSocket });
  const stopTimers = [nudges.sendTo(runner, log), scheduleJobs(store, runner, log, HEAD_START_MS)];

  return {
    isBusy: () => load.requests > 0 || page.isAwaited() || runner.hasBacklog,
    async close() {
      await Promise.all([closeApp(app), page.close()]);
      await Promise.all(stopTimers.map((stop) => stop()));
      await runner.close();
      await database.close();
    },
  };
}

async function openEmbedded(
  { folder, lock, starting }: Embedded,
  assertOwner: () => void,
  storeOptions: StoreOptions,
  log: Logger,
): Promise<OpenDatabase> {
  const onCrash = (reason: string) => {
    log.fatal({ reason }, "the embedded database stopped");
    process.exit(1);
  };
  const assertOwnsBoth = () => {
    assertOwner();
    if (!lock.isHeld()) process.exit(0);
  };
  const engine = await openPglite({ folder, backend: await starting, assertOwner: assertOwnsBoth, onCrash });
  const store = await openStore(engine, storeOptions);
  const stopUpkeep = repeat("upkeep", UPKEEP_MS, log, () => keepUp(engine), HEAD_START_MS);
  return {
    store,
    // It lives in this process, and a crash ends the process.
    ping: async () => {},
    async close() {
      await stopUpkeep();
      // One that is due would otherwise wait for the next start.
      await engine.purge?.().catch((error: unknown) => log.warn({ err: error }, "the store's files were not purged"));
      await store.close();
      lock.release();
    },
  };
}

/** It is left out of the start, since the first command may not need it. The next one is likely to. */
function loadTokenizerWhenQuiet(load: Load): NodeJS.Timeout {
  const timer = setTimeout(() => {
    if (load.requests > 0) timer.refresh();
    else void import("@agent-continuity/core/tokens/count");
  }, QUIET_MS);
  return timer;
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return process.env.USER || "local";
  }
}
