import { buildOf, type DaemonReport } from "@agent-continuity/home/daemon-report";

/** Whether a client of `version` should replace this daemon. An older client never replaces a newer daemon. */
export function isOutdated(daemon: Pick<DaemonReport, "version" | "program">, version: string): boolean {
  if (daemon.version !== version) return isEarlier(daemon.version, version);
  // A checkout that was pulled and built again has new code under the same version.
  return buildOf(daemon.program.path) !== daemon.program.build;
}

function isEarlier(version: string, other: string): boolean {
  // A release sorts after its own pre-releases.
  const sortable = (text: string) => (text.includes("-") ? text : `${text}-z`);
  return sortable(version).localeCompare(sortable(other), "en", { numeric: true }) < 0;
}
