// Keeps other sites away from the API: by their origin, and by a name of theirs that they point at this address.
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import type { FastifyReply } from "fastify";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

export function isLoopbackHost({ host }: IncomingHttpHeaders): boolean {
  return LOOPBACK_NAMES.includes(hostnameOf(host));
}

/** Nobody can point an IP address elsewhere, so only names have to be listed. */
export function isKnownHost({ host }: IncomingHttpHeaders, names: readonly string[]): boolean {
  const hostname = hostnameOf(host);
  return hostname === "localhost" || isIP(hostname.replace(/^\[|\]$/g, "")) !== 0 || names.includes(hostname);
}

/** Whether a page of another origin sent the request. `names` are ours too, for a proxy that rewrites Host. */
export function isCrossOrigin(headers: IncomingHttpHeaders, names: readonly string[] = []): boolean {
  const { origin, host, "sec-fetch-site": site } = headers;
  if (site !== undefined) return site !== "same-origin" && site !== "none";
  if (origin === undefined) return false;
  if (!URL.canParse(origin)) return true;
  const sender = new URL(origin);
  return sender.host !== host?.toLowerCase() && !names.includes(sender.hostname);
}

/** Recorded text is never to be cached, guessed to be HTML, or embedded by another site. */
export function protectReply(reply: FastifyReply): void {
  reply.headers({
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
  });
}

function hostnameOf(host = ""): string {
  return host.toLowerCase().replace(/:\d+$/, "");
}
