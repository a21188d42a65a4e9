import type { Logger } from "@agent-continuity/worker/logger";

const SHUTDOWN_WITHIN_MS = 25_000;

/** Resolves at SIGTERM or SIGINT. From then on, a shutdown that hangs is cut short. */
export function untilSignal(log: Logger): Promise<void> {
  return new Promise((resolve) => {
    const stop = (signal: string) => {
      log.info({ signal }, "stopping");
      setTimeout(() => {
        log.error("the shutdown took too long");
        process.exit(1);
      }, SHUTDOWN_WITHIN_MS);
      resolve();
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
}
