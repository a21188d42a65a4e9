import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import { ENDPOINTS, type Operation } from "@agent-continuity/core/wire/endpoints";
import type { RawRequest } from "./raw.ts";
import type { Transport } from "./transport.ts";

/** Sends one operation as it is: nothing is redacted, stamped or spooled. */
export type Call = <O extends Operation>(operation: O, input: Input<O>) => Promise<Output<O>>;

/** What a durable write waits for the store, which leaves it time to spool within three seconds. */
const HASTY_MS = 1800;
/** A millisecond more for each so many characters, so that a large batch is not taken for an outage. */
const CHARACTERS_PER_MS = 100;

/** A second attempt would make a second token, or report that there was nothing to remove. */
const UNREPEATABLE = new Set<Operation>(["createToken", "deleteSession", "prune", "erase", "eraseEverywhere"]);

export function callsThrough(transport: Transport, pace: "patient" | "hasty"): Call {
  return (operation, input) => {
    const { request, size } = requestFor(operation, input);
    const limitMs = pace === "hasty" ? HASTY_MS + size / CHARACTERS_PER_MS : undefined;
    return transport.json(request, { limitMs, repeatable: !UNREPEATABLE.has(operation) });
  };
}

function requestFor(operation: Operation, input: object): { request: RawRequest; size: number } {
  const [method, template] = ENDPOINTS[operation].split(" ") as ["GET" | "POST", string];
  const fields: Record<string, unknown> = { ...input };
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String(fields[name]);
    delete fields[name];
    return encodeURIComponent(value);
  });
  if (method === "GET") return { request: { method, path, query: fields }, size: 0 };
  const body = JSON.stringify(fields);
  if ("events" in fields) assertSize("The request, as JSON,", Buffer.byteLength(body), LIMITS.requestBytes);
  return { request: { method, path, body, headers: { "content-type": "application/json" } }, size: body.length };
}
