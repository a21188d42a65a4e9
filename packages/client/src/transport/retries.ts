// When a failed request is sent again. Each function gives the wait in milliseconds, or null for never.
import type { IncomingMessage } from "node:http";
import type { Target } from "../target.ts";

const BROKEN_CONNECTION = /^(?:ECONNRESET|EPIPE)$/;
const NOBODY_LISTENING = /^(?:ECONNREFUSED|ENOENT)$/;

export function retryAfterRefusal({ statusCode, headers }: IncomingMessage): number | null {
  const value = headers["retry-after"];
  if (value === undefined || (statusCode !== 429 && statusCode !== 503)) return null;
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  // The jitter keeps clients that were refused together from coming back together.
  return Number.isNaN(ms) ? null : Math.max(ms, 0) + Math.random() * 200;
}

/** An idle daemon exits, and an idle connection is closed, at any moment. */
export function retryAfterBreak(target: Target, cause: unknown, repeatable: boolean): 0 | null {
  const { code = "" } = cause as NodeJS.ErrnoException;
  const daemonLeft = target.kind === "local" && NOBODY_LISTENING.test(code);
  return daemonLeft || (repeatable && BROKEN_CONNECTION.test(code)) ? 0 : null;
}
