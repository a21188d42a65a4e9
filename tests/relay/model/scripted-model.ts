// A language model that says what it is told to, in the protocols of all the agents.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { gemini } from "./gemini.ts";
import type { Answer, Protocol } from "./protocol.ts";
import { responses } from "./responses.ts";

/** The last two pass: an agent should try again by itself. */
export type ScriptStep = Answer | "usage limit" | "too many requests" | "overloaded";

const PROTOCOLS = [anthropic, responses, chat, gemini];
const LIMIT_RESETS_IN_SECONDS = 3 * 3600;
const SIDE_ANSWER: Answer = { say: "A task" };

export class ScriptedModel {
  /** The bodies of the requests that the current script has answered. */
  requests: string[] = [];
  #steps: ScriptStep[] = [];
  readonly #server = createServer((request, response) => void this.#handle(request, response));

  static async start() {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Each request takes the next step. The last one repeats. */
  play(...steps: ScriptStep[]) {
    this.#steps = steps;
    this.requests = [];
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  async #handle(request: IncomingMessage, response: ServerResponse) {
    const bytes = await buffer(request);
    const path = request.url!.split("?")[0]!;
    const protocol = PROTOCOLS.find((candidate) => candidate.path.test(path));
    if (/count_?tokens/i.test(path)) return sendJson(response, 200, { input_tokens: 1000, totalTokens: 1000 });
    if (request.method !== "POST" || !protocol) return sendJson(response, 404, { error: { message: "Not scripted." } });

    const text = (request.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes).toString();
    const body = JSON.parse(text);
    const step = protocol.offersTools(body) ? this.#nextStep(text) : SIDE_ANSWER;
    if (step === "usage limit") return refuse(response, protocol);
    if (typeof step === "string") return refuseBriefly(response, step);
    const whole = protocol.whole?.(step, body, path);
    return whole ? sendJson(response, 200, whole) : sendEvents(response, protocol.stream(step, body));
  }

  #nextStep(requestText: string): ScriptStep {
    this.requests.push(requestText);
    return this.#steps[this.requests.length - 1] ?? this.#steps.at(-1)!;
  }
}

function refuse(response: ServerResponse, protocol: Protocol) {
  const { headers, body } = protocol.usageLimit(LIMIT_RESETS_IN_SECONDS);
  sendJson(response, 429, body, headers);
}

/** The body has each provider's fields for it. */
function refuseBriefly(response: ServerResponse, step: "too many requests" | "overloaded") {
  const error =
    step === "overloaded"
      ? { code: 503, type: "overloaded_error", status: "UNAVAILABLE", message: "Overloaded." }
      : {
          code: 429,
          type: "rate_limit_error",
          status: "RESOURCE_EXHAUSTED",
          message: "Rate limit. Please retry in 4s.",
        };
  sendJson(response, error.code, { type: "error", error }, { "retry-after": 4 });
}

function sendJson(response: ServerResponse, status: number, body: object, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function sendEvents(response: ServerResponse, events: any[]) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}
