import type { ClientRequest, IncomingMessage } from "node:http";
import { pipeline } from "node:stream";
import { VERSION } from "@agent-continuity/home/installation";
import type { Target } from "../target.ts";
import type { RawRequest } from "./raw.ts";
import type { Route } from "./route.ts";

/** One request on its way. */
export interface Exchange {
  response: Promise<IncomingMessage>;
  /** Fails the response, or the reading of its body. */
  abort(reason: Error): void;
}

export function startExchange(route: Route, target: Target, raw: RawRequest): Exchange {
  const token = target.kind === "remote" ? target.token : undefined;
  const request = route.request({
    method: raw.method,
    path: raw.path + queryString(raw.query),
    headers: {
      "user-agent": `agent-continuity/${VERSION}`,
      ...(token && { authorization: `Bearer ${token}` }),
      ...raw.headers,
    },
    signal: raw.signal,
  });
  let incoming: IncomingMessage | undefined;
  let fail: (reason: unknown) => void;
  const response = new Promise<IncomingMessage>((resolve, reject) => {
    fail = reject;
    request.on("response", (message) => resolve((incoming = message))).on("error", reject);
    send(request, raw.body, reject);
  });
  const abort = (reason: Error) => {
    fail(reason);
    (incoming ?? request).destroy(reason);
  };
  return { response, abort };
}

export function isStream(body: RawRequest["body"]): body is AsyncIterable<string | Uint8Array> {
  return typeof body === "object" && Symbol.asyncIterator in body;
}

function send(request: ClientRequest, body: RawRequest["body"], onError: (error: Error) => void): void {
  if (isStream(body)) pipeline(body, request, (error) => error && onError(error));
  else request.end(body);
}

export function readBody(response: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    response.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
    response.on("end", () => resolve(Buffer.concat(chunks).toString()));
  });
}

export async function readJson<T>(response: IncomingMessage): Promise<T> {
  const body = await readBody(response);
  // A captive portal answers 200 to anything, and must not pass for a confirmation.
  if (!response.headers["content-type"]?.includes("json")) throw new Error("what answered is not agent-continuity");
  return JSON.parse(body) as T;
}

function queryString(query: RawRequest["query"] = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const pairs = given.flatMap(([name, value]) => [value].flat().map((item): [string, string] => [name, String(item)]));
  return pairs.length === 0 ? "" : `?${new URLSearchParams(pairs).toString()}`;
}
