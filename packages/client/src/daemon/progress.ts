/** A line on a terminal that shows that the wait for the daemon is no hang. */
export function startupProgress(): { show(): void; clear(): void } {
  let dots: NodeJS.Timeout | undefined;
  return {
    show() {
      if (dots || !process.stderr.isTTY) return;
      process.stderr.write("\r\x1b[KStarting the local store");
      dots = setInterval(() => process.stderr.write("."), 400);
    },
    clear() {
      if (!dots) return;
      clearInterval(dots);
      process.stderr.write("\r\x1b[K");
    },
  };
}
