// Ends an agent that we started, with the processes that it runs in.
import { execFile, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning } from "@agent-continuity/home/process-state";

const GRACE_SECONDS = 5;
const POLL_MS = 50;

/** Its input ends when this process does, however that ends. The last line names the processes that must end too. */
const WATCHER = `while read -r line; do pids=$line; done
[ -z "$pids" ] || { kill $pids; sleep ${GRACE_SECONDS}; kill -9 $pids; }`;

/**
 * An agent that must not outlive this process. One that waits at its limit would otherwise wake hours later, and edit
 * the files that the next agent is working on.
 */
export class TetheredProcess {
  readonly #pid: number;
  readonly #watcher = spawn("/bin/sh", ["-c", WATCHER], { detached: true, stdio: ["pipe", "ignore", "ignore"] });

  constructor(pid: number) {
    this.#pid = pid;
    this.#watcher.on("error", () => undefined).unref();
    this.#watcher.stdin.on("error", () => undefined).write(`${pid}\n`);
  }

  /** Asks first, so that the agent can save its conversation and end its commands. */
  async end(): Promise<void> {
    const pids = await familyOf(this.#pid);
    this.#watcher.stdin.write(`${pids.join(" ")}\n`);
    send("SIGTERM", pids);
    const deadline = Date.now() + GRACE_SECONDS * 1000;
    while (pids.some(isRunning) && Date.now() < deadline) await sleep(POLL_MS);
    send("SIGKILL", pids.filter(isRunning));
  }

  /** For when it has exited, and its id may go to another process. */
  release(): void {
    this.#watcher.stdin.end("\n");
  }
}

/** A process and its descendants. One that left the process group, as a server shared with other windows does, stays. */
async function familyOf(pid: number): Promise<number[]> {
  const listing = await new Promise<string>((resolve) => {
    execFile("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], (_error, stdout) => resolve(stdout));
  });
  const rows = listing.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const group = rows.find(([id]) => id === pid)?.[2];
  const withChildren = (parent: number): number[] => [
    parent,
    ...rows.filter((row) => row[1] === parent && row[2] === group).flatMap(([id]) => (id ? withChildren(id) : [])),
  ];
  return withChildren(pid);
}

function send(signal: NodeJS.Signals, pids: number[]): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has just exited.
    }
  }
}
