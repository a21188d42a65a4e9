import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "./logger.ts";

/** Runs `task` now, and again `pauseMs` after each end, until the function that it gives is called. */
export function repeat(name: string, pauseMs: number, log: Logger, task: () => Promise<void>): () => Promise<void> {
  const stop = new AbortController();
  const loop = async () => {
    while (!stop.signal.aborted) {
      await task().catch((error: unknown) => log.warn({ task: name, err: error }, "a timed task failed"));
      await sleep(pauseMs, undefined, { signal: stop.signal }).catch(() => {});
    }
  };
  const ended = loop();
  return () => {
    stop.abort();
    return ended;
  };
}
