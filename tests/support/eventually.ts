import { setTimeout as sleep } from "node:timers/promises";

/** Runs `check` until it stops throwing, and gives its result. The limit only ends a wait that would never end. */
export async function eventually<T>(check: () => T | Promise<T>, limitMs = 120_000): Promise<T> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}
