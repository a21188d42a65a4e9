// The daemon's life: take the lock, start, serve until asked to stop or left idle, and close the store.
import { once } from "node:events";
import { isContinuityError } from "@agent-continuity/core/errors";
import { daemonAddress } from "@agent-continuity/home/daemon-address";
import { type DaemonReport, STOP_REQUEST } from "@agent-continuity/home/daemon-report";
import { type NamedDatabase, namedDatabase } from "@agent-continuity/home/named-database";
import type { Probe } from "../database/probe.ts";
import type { Embedded } from "./local-service.ts";
import { takeOwnerLock } from "./owner-lock.ts";
import { Reporter } from "./reporter.ts";

const DEFAULT_IDLE_SECONDS = 300;
const WATCH_MS = 500;

export async function runDaemon(home: string, env: NodeJS.ProcessEnv): Promise<void> {
  process.umask(0o077);
  // Whoever started this process left at most one of the two names in its environment.
  const database = namedDatabase(env, { orBareName: true });
  const reporter = new Reporter(database ? "postgres" : "embedded");
  try {
    await ownAndServe(home, database, env, reporter);
  } catch (error) {
    // The client that started this process may not have been told anything yet.
    reporter.announce({ state: "failed", error: describe(error) });
    reporter.add(process.stdout);
  }
}

async function ownAndServe(
  home: string,
  database: NamedDatabase | undefined,
  env: NodeJS.ProcessEnv,
  reporter: Reporter,
): Promise<void> {
  const address = daemonAddress(home, database?.url);
  const stop = new AbortController();
  const stopped = once(stop.signal, "abort");
  let lastUsedMs = performance.now();
  const onUse = () => void (lastUsedMs = performance.now());

  const lock = await takeOwnerLock(address, (visitor) => {
    onUse();
    reporter.add(visitor);
    visitor.on("data", (said) => said.includes(STOP_REQUEST) && stop.abort());
  });
  if (!lock) return;
  reporter.add(process.stdout);
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stop.abort());

  // Without the lock not even a clean close is safe: the folder at this path may already be another daemon's.
  const assertOwner = () => {
    if (!lock.isHeld()) process.exit(0);
  };
  setInterval(assertOwner, WATCH_MS);

  const source = database ? { probe: await reachFirst(database, reporter) } : await startEmbedded(home);
  // Loaded only now, so that the processes that lose a race to start cost next to nothing.
  const { startLocalService } = await import("./local-service.ts");
  const service = await startLocalService({ address, source, assertOwner, onUse });
  if (!stop.signal.aborted) reporter.announce({ state: "ready" });

  onUse();
  const idleMs = (Number(env.AGENT_CONTINUITY_IDLE_SECONDS) || DEFAULT_IDLE_SECONDS) * 1000;
  setInterval(() => {
    if (service.isBusy()) onUse();
    else if (performance.now() - lastUsedMs > idleMs) stop.abort();
  }, WATCH_MS);

  await stopped;
  reporter.announce({ state: "stopping" });
  await service.close();
}

/** Before anything large is loaded, so that a write can give up on a silent database, and spool, in time. */
async function reachFirst(database: NamedDatabase, reporter: Reporter): Promise<Probe> {
  const { reachDatabase } = await import("../database/probe.ts");
  reporter.announce({ state: "connecting" });
  const probe = await reachDatabase(database);
  reporter.announce({ state: "starting" });
  return probe;
}

async function startEmbedded(home: string): Promise<Embedded> {
  const { claimDataFolder } = await import("./data-folder.ts");
  const { startPostgresThread } = await import("./postgres-thread.ts");
  const { folder, lock } = await claimDataFolder(home);
  const starting = startPostgresThread(folder);
  // A failure is reported by whoever waits for it, once the rest has loaded.
  starting.catch(() => {});
  return { folder, lock, starting };
}

function describe(error: unknown): DaemonReport["error"] {
  if (isContinuityError(error)) return { code: error.code, message: error.message, hint: error.hint };
  return {
    message: `The local store cannot be opened: ${error instanceof Error ? error.message : JSON.stringify(error)}.`,
    hint: "Check the disk's free space and the home folder's permissions.",
  };
}
