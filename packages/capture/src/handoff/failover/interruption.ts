import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A timer stands still while a laptop sleeps, so a long wait looks at the clock this often. */
const LONGEST_NAP_MS = 30_000;

/** Lets a switch that the user interrupts finish its step and give up its lease. The same signal again is not caught. */
export class Interruption {
  /** As a shell reports the signal that came. */
  exitCode: number | undefined;
  readonly #controller = new AbortController();
  readonly #onSignal = (signal: NodeJS.Signals) => {
    this.exitCode ??= 128 + constants.signals[signal];
    this.#controller.abort();
  };

  constructor() {
    for (const signal of SIGNALS) process.once(signal, this.#onSignal);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  async sleepUntil(atMs: number): Promise<void> {
    const { signal } = this;
    while (Date.now() < atMs && !signal.aborted) {
      await sleep(Math.min(atMs - Date.now(), LONGEST_NAP_MS), undefined, { signal }).catch(() => undefined);
    }
  }

  close(): void {
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
  }
}
