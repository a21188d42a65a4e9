import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "./logger.ts";

/** Runs `task` after `firstPauseMs`, and again `pauseMs` after each end, until the function that it gives is called. */
export function repeat(
  name: string,
  pauseMs: number,
  log: Logger,
  task: () => Promise<void>,
  firstPauseMs = 0,
): () => Promise<void> {
  const stop = new AbortController();
  const pause = (ms: number) => sleep(ms, undefined, { signal: stop.signal }).catch(() => {});
  const loop = async () => {
    if (firstPauseMs > 0) await pause(firstPauseMs);
    while (!stop.signal.aborted) {
      await task().catch((error: unknown) => log.warn({ task: name, err: error }, "a timed task failed"));
      await pause(pauseMs);
    }
  };
  const ended = loop();
  return () => {
    stop.abort();
    return ended;
  };
}
