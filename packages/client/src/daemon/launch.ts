import { spawn } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import type { Socket } from "node:net";
import type { DaemonAddress } from "@agent-continuity/home/daemon-address";
import { serverProgram } from "@agent-continuity/home/installation";
import { privateFolder } from "@agent-continuity/home/paths";

const MAX_LOG_BYTES = 1024 * 1024;

/** Starts a daemon, and gives the channel of its reports. One that loses the race to own the store ends in silence. */
export function launchDaemon(home: string, address: DaemonAddress, env: NodeJS.ProcessEnv): Socket {
  privateFolder(address.folder);
  const logBytes = statSync(address.logFile, { throwIfNoEntry: false })?.size ?? 0;
  const log = openSync(address.logFile, logBytes > MAX_LOG_BYTES ? "w" : "a", 0o600);
  try {
    const daemon = spawn(process.execPath, [serverProgram(), "daemon", home], {
      cwd: "/",
      detached: true,
      env,
      stdio: ["ignore", "pipe", log],
    });
    const channel = daemon.stdout as Socket;
    daemon.on("error", () => channel.destroy()).unref();
    return channel;
  } finally {
    closeSync(log);
  }
}
