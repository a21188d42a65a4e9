// Finds, starts and stops the local daemon. Every command passes through here, so it loads very little.
import type { Socket } from "node:net";
import { ContinuityError } from "@agent-continuity/core/errors";
import { type DaemonAddress, daemonAddress } from "@agent-continuity/home/daemon-address";
import { type DaemonReport, STOP_REQUEST } from "@agent-continuity/home/daemon-report";
import { VERSION } from "@agent-continuity/home/installation";
import { type NamedDatabase, naming } from "@agent-continuity/home/named-database";
import { isOutdated } from "./outdated.ts";
import { startupProgress } from "./progress.ts";
import { asUnreachable, awaitReport, hasServed, reachDaemon } from "./reports.ts";

export interface DaemonChoice {
  /** The daemon for this database, or without one the embedded store's. */
  database?: NamedDatabase | undefined;
}

export interface EnsureOptions extends DaemonChoice {
  /** The environment of a daemon that has to be started. */
  env?: NodeJS.ProcessEnv;
  /** With `false`, a daemon that is not ready is left to start, and the call fails at once as `unreachable`. */
  wait?: boolean;
  /** How long a daemon may stay silent, unless it is busy starting or stopping. */
  answerMs?: number;
}

export type DaemonStatus =
  | { running: false }
  | ({ running: true; socket: string; log: string } & Omit<DaemonReport, "program" | "error">);

const PATIENT_MS = 45_000;
const HURRIED_MS = 1000;
/** A round ends without a daemon when an old one stops, or ours loses a race, or one is killed. */
const MAX_ROUNDS = 8;

/** The path of the socket on which the daemon serves the API. Call it again when that socket refuses. */
export async function ensureDaemon(
  home: string,
  { database, wait = true, env: inherited = process.env, answerMs = PATIENT_MS }: EnsureOptions = {},
): Promise<string> {
  try {
    const address = daemonAddress(home, database?.url);
    const env = naming(database, inherited);
    await (wait ? untilReady(home, address, env, answerMs) : assertReady(home, address, env));
    return address.apiSocket;
  } catch (error) {
    throw asUnreachable(error);
  }
}

async function untilReady(
  home: string,
  address: DaemonAddress,
  env: NodeJS.ProcessEnv,
  answerMs: number,
): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const running = await reachDaemon(address);
    const channel = running ?? (await import("./launch.ts")).launchDaemon(home, address, env);
    const progress = startupProgress();
    const report = await awaitReport(channel, running && hasServed(address) ? answerMs : PATIENT_MS, (report) => {
      channel.setTimeout(report.state === "connecting" ? answerMs : PATIENT_MS);
      if (running && retireIfOutdated(running, report)) return false;
      if (report.state === "starting") progress.show();
      return report.state === "ready";
    }).finally(() => progress.clear());
    if (report) return;
  }
  throw new ContinuityError("unreachable", "The local daemon ended while it was starting.", {
    hint: `Its log may say why: ${address.logFile}`,
  });
}

async function assertReady(home: string, address: DaemonAddress, env: NodeJS.ProcessEnv): Promise<void> {
  const running = await reachDaemon(address);
  if (running) {
    const report = await awaitReport(running, HURRIED_MS, (report) => !retireIfOutdated(running, report));
    if (report?.state === "ready") return;
  } else {
    (await import("./launch.ts")).launchDaemon(home, address, env).destroy();
  }
  throw new ContinuityError("unreachable", "The local store is still starting.", { hint: "Try again in a moment." });
}

function retireIfOutdated(channel: Socket, report: DaemonReport): boolean {
  const outdated = isOutdated(report, VERSION);
  if (outdated) channel.write(STOP_REQUEST);
  return outdated;
}

/** Never starts a daemon. */
export async function daemonStatus(home: string, choice: DaemonChoice = {}): Promise<DaemonStatus> {
  const { address, channel } = await findDaemon(home, choice);
  const report = channel && (await awaitReport(channel, PATIENT_MS, () => true));
  if (!report) return { running: false };
  const { state, pid, version, engine, started_at } = report;
  return { running: true, state, pid, version, engine, started_at, socket: address.apiSocket, log: address.logFile };
}

/** Returns once the daemon has closed its store and ended. False if none was running. */
export async function stopDaemon(home: string, choice: DaemonChoice = {}): Promise<boolean> {
  const { channel } = await findDaemon(home, choice);
  if (!channel) return false;
  channel.write(STOP_REQUEST);
  await awaitReport(channel, PATIENT_MS, () => false);
  return true;
}

async function findDaemon(home: string, { database }: DaemonChoice) {
  try {
    const address = daemonAddress(home, database?.url);
    return { address, channel: await reachDaemon(address) };
  } catch (error) {
    throw asUnreachable(error);
  }
}
