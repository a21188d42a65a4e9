import { statSync } from "node:fs";
import type { Socket } from "node:net";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { type DaemonAddress, latestGeneration, ownerSocket } from "@agent-continuity/home/daemon-address";
import { type DaemonReport, reachOwner } from "@agent-continuity/home/daemon-report";

export async function reachDaemon(address: DaemonAddress): Promise<Socket | null> {
  const generation = latestGeneration(address);
  return generation === 0 ? null : reachOwner(ownerSocket(address, generation));
}

/** A daemon makes its API socket last, so one newer than its lock shows that it got through its start. */
export function hasServed(address: DaemonAddress): boolean {
  const madeAt = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return madeAt(address.apiSocket) > madeAt(ownerSocket(address, latestGeneration(address)));
}

/**
 * Reads a daemon's reports until one is `wanted`, then hangs up. Null means that the daemon ended first.
 * A report that the daemon failed, or `silenceMs` without any, is an error.
 */
export function awaitReport(
  channel: Socket,
  silenceMs: number,
  wanted: (report: DaemonReport) => boolean,
): Promise<DaemonReport | null> {
  return new Promise<DaemonReport | null>((resolve, reject) => {
    let unread = "";
    let state: DaemonReport["state"] | undefined;
    channel.setEncoding("utf8").on("data", (text: string) => {
      const lines = (unread + text).split("\n");
      unread = lines.pop() ?? "";
      const latest = lines.findLast((line) => line.startsWith("{"));
      if (latest === undefined) return;
      const report = JSON.parse(latest) as DaemonReport;
      state = report.state;
      if (report.error)
        reject(new ContinuityError(report.error.code ?? "unreachable", report.error.message, report.error));
      else if (wanted(report)) resolve(report);
    });
    channel.on("error", () => resolve(null)).on("close", () => resolve(null));
    channel.setTimeout(silenceMs, () => reject(silenceIn(state)));
  }).finally(() => channel.destroy());
}

function silenceIn(state: DaemonReport["state"] | undefined): ContinuityError {
  if (state === "connecting") return new ContinuityError("unreachable", "The Postgres database does not answer.");
  return new ContinuityError("unreachable", "The local daemon does not answer.", {
    hint: "It may be busy or suspended. Try again, or end its process: nothing that it confirmed is lost.",
  });
}

/** Gives a failure of the file system or of a socket its meaning for the user. */
export function asUnreachable(error: unknown): ContinuityError {
  if (isContinuityError(error)) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  const forbidden = code === "EPERM" || code === "EACCES" || code === "EROFS";
  return new ContinuityError("unreachable", `The local store cannot be reached: ${message}.`, {
    cause: error,
    hint: forbidden
      ? "Inside an agent's sandbox, use the agent-continuity MCP tools. Elsewhere, check the home folder's permissions."
      : "Check the home folder, or choose another with --home.",
  });
}
