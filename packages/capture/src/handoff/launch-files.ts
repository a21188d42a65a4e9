// The files through which an agent gets its packet. They last as long as the `continue` that wrote them.
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathsIn } from "@agent-continuity/agents/transcript/folders";
import { privateFolder } from "@agent-continuity/home/paths";
import { isRunning } from "@agent-continuity/home/process-state";

export function launchFolder(home: string): string {
  return path.join(home, "launches", String(process.pid));
}

export function writeLaunchFiles(home: string, files: Record<string, string>): void {
  removeLaunchFiles(home);
  for (const [file, text] of Object.entries(files)) {
    privateFolder(path.dirname(file));
    writeFileSync(file, text, { mode: 0o600 });
  }
}

/** Removes this process's files, and those that a killed one left. */
export function removeLaunchFiles(home: string): void {
  for (const folder of pathsIn(path.dirname(launchFolder(home)))) {
    const pid = Number(path.basename(folder));
    if (pid === process.pid || !isRunning(pid)) rmSync(folder, { recursive: true, force: true });
  }
}
