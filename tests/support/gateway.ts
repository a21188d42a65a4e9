// A reverse proxy on loopback that can fail in the ways that networks do.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { Product } from "./product.ts";

export interface Seen {
  method: string;
  url: string;
  headers: http.IncomingHttpHeaders;
  body: string;
}

/** `lose-reply` lets the store commit, and then cuts the connection. */
export type Treatment =
  | "pass"
  | "hang"
  | "reset"
  | "lose-reply"
  | { status: number; headers?: Record<string, string>; body?: string };

interface GatewayOptions {
  /** Where requests are passed to. */
  upstream?: http.RequestOptions;
  prefix?: string;
  tls?: { key: string; cert: string };
}

export class Gateway {
  readonly seen: Seen[] = [];
  treat: (request: Seen) => Treatment = () => "pass";
  readonly #options: GatewayOptions;
  readonly #server: http.Server;
  #port = 0;

  constructor(options: GatewayOptions = {}) {
    this.#options = options;
    const handle: http.RequestListener = (request, response) =>
      void this.#handle(request, response).catch(() => response.destroy());
    this.#server = options.tls ? https.createServer(options.tls, handle) : http.createServer(handle);
  }

  get url(): string {
    return `${this.#options.tls ? "https" : "http"}://127.0.0.1:${this.#port}${this.#options.prefix ?? ""}`;
  }

  async open(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.#port = (this.#server.address() as AddressInfo).port;
    return this;
  }

  /** Treats every request alike from now on, and cuts those under way. */
  become(treatment: Treatment): void {
    this.treat = () => treatment;
    this.#server.closeAllConnections();
  }

  async close(): Promise<void> {
    this.#server.closeAllConnections();
    await once(this.#server.close(), "close");
  }

  async #handle(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { method = "", url = "", headers } = request;
    const body = await buffer(request);
    const seen = { method, url, headers, body: body.toString() };
    this.seen.push(seen);
    const { upstream, prefix = "" } = this.#options;
    const treatment = url.startsWith(prefix) ? this.treat(seen) : { status: 404 };
    if (treatment === "hang") return;
    if (treatment === "reset") return void response.destroy();
    if (typeof treatment === "object")
      return void response.writeHead(treatment.status, treatment.headers).end(treatment.body);

    const passed = http.request({ ...upstream, method, path: url.slice(prefix.length), headers, agent: false });
    response.on("close", () => passed.destroy());
    const [answer] = (await once(passed.on("error", () => {}).end(body), "response")) as [http.IncomingMessage];
    if (treatment === "lose-reply") return void response.destroy();
    response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
    answer.on("error", () => response.destroy()).pipe(response);
  }
}

export function jsonAnswer(body: unknown, status = 200, headers: Record<string, string> = {}): Treatment {
  return { status, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(body) };
}

/** A gateway in front of the product's daemon. */
export async function gatewayTo(product: Product): Promise<Gateway> {
  await product.json(["init"]);
  const { socket } = await product.json(["daemon", "status"]);
  return new Gateway({ upstream: { socketPath: socket } }).open();
}
