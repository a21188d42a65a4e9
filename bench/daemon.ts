import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Scratch } from "./scratch.ts";

const TICKS_PER_SECOND = 100;
const POLL_MS = 100;

/** The embedded store's daemon of a scratch home, seen from outside. Only Linux tells its memory and time. */
export class Daemon {
  readonly #pid: number;
  readonly #socketPath: string;

  /** Starts it, unless it is running. */
  constructor(scratch: Scratch) {
    scratch.run(["list"]);
    const { pid, socket } = scratch.json<{ pid: number; socket: string }>(["daemon", "status"]);
    [this.#pid, this.#socketPath] = [pid, socket];
  }

  /**
   * Waits until every event is folded and indexed, and says for how many milliseconds the daemon worked on. Its lag
   * is up to two seconds old, so the end is taken from its use of the processor.
   */
  async caughtUp(): Promise<number> {
    const start = performance.now();
    let end = start;
    do {
      const before = this.processorSeconds();
      await sleep(POLL_MS);
      if ((this.processorSeconds() - before) * 1000 > POLL_MS / 4) end = performance.now();
    } while (await this.#lags());
    return end - start;
  }

  peakBytes(): number {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.#pid}/status`, "utf8"))?.[1]) * 1024;
  }

  processorSeconds(): number {
    const [user, system] = readFileSync(`/proc/${this.#pid}/stat`, "utf8").split(" ").slice(13, 15);
    return (Number(user) + Number(system)) / TICKS_PER_SECOND;
  }

  async #lags(): Promise<boolean> {
    const [response] = await once(get({ socketPath: this.#socketPath, path: "/metrics" }), "response");
    return !/^agent_continuity_projection_lag_events 0$/m.test(await text(response as IncomingMessage));
  }
}
