import type { IncomingMessage } from "node:http";
import type { ContinuityError } from "@agent-continuity/core/errors";
import type { ConnectOptions } from "../options.ts";
import type { Target } from "../target.ts";
import { isStream, readBody, readJson, startExchange } from "./exchange.ts";
import { refusal, unreachable } from "./failures.ts";
import type { RawRequest, RawResponse } from "./raw.ts";
import { retryAfterBreak, retryAfterRefusal } from "./retries.ts";
import { findRoute } from "./find-route.ts";
import type { Route } from "./route.ts";
import { abortAfter, abortWhenDead } from "./watchdog.ts";

export interface Manner {
  /** For all attempts together. Without it, a request may take as long as the server stays ready. */
  limitMs?: number | undefined;
  /** Whether sending it twice does no harm. */
  repeatable: boolean;
}

type Attempt<T> = { result: T } | { failure: ContinuityError; retryInMs: number | null };

/** How long Retry-After may hold up a request that has no limit: a busy store is worth more of a wait than a failed one. */
const PATIENCE_MS = { busy: 30_000, failed: 2000 };
const MAX_ATTEMPTS = 8;
/** A connection that keeps breaking is an outage. */
const MAX_BREAKS = 2;
const DAEMON_ANSWER_MS = 8000;
/** A daemon that took longer than this to find has just started, and may be slow at first. */
const WARM_DAEMON_MS = 250;
const COLD_GRACE_MS = 20_000;

/** HTTP to one store, with its timeouts and retries. Every failure is a `ContinuityError`. */
export class Transport {
  readonly #home: string;
  readonly #target: Target;
  readonly #waitForDaemon: boolean;
  readonly #timeoutMs: number | undefined;
  #route: Promise<Route> | undefined;
  #graceEndsAt = 0;

  constructor(home: string, target: Target, { waitForDaemon = true, timeoutMs }: ConnectOptions) {
    this.#home = home;
    this.#target = target;
    this.#waitForDaemon = waitForDaemon;
    this.#timeoutMs = timeoutMs ?? (Number(process.env.AGENT_CONTINUITY_TIMEOUT_MS) || undefined);
  }

  json<T>(request: RawRequest, { limitMs, repeatable }: Manner): Promise<T> {
    return this.#send(request, { limitMs: this.#timeoutMs ?? limitMs, repeatable }, readJson<T>);
  }

  async stream(request: RawRequest): Promise<RawResponse> {
    const response = await this.#send(request, { repeatable: request.method === "GET" }, (message) => message);
    return rawResponse(this.#target, response);
  }

  async #send<T>(request: RawRequest, manner: Manner, read: (response: IncomingMessage) => T | Promise<T>): Promise<T> {
    let spentMs = 0;
    for (let count = 1; ; count++) {
      const route = await this.#findRoute(manner.limitMs ?? DAEMON_ANSWER_MS);
      const startedAt = Date.now();
      const limitMs = manner.limitMs && Math.max(manner.limitMs - spentMs, this.#graceEndsAt - startedAt);
      const repeatable = manner.repeatable && count <= MAX_BREAKS;
      const attempt = await this.#attempt(route, request, { limitMs, repeatable }, read);
      if ("result" in attempt) return attempt.result;

      const { failure, retryInMs } = attempt;
      if (retryInMs === null || count === MAX_ATTEMPTS || isStream(request.body)) throw failure;
      spentMs += Date.now() - startedAt + retryInMs;
      const patienceMs = failure.code === "unreachable" ? PATIENCE_MS.failed : PATIENCE_MS.busy;
      if (spentMs >= Math.min(manner.limitMs ?? patienceMs, patienceMs)) throw failure;
      await new Promise((resolve) => setTimeout(resolve, retryInMs));
    }
  }

  async #attempt<T>(
    route: Route,
    request: RawRequest,
    manner: Manner,
    read: (response: IncomingMessage) => T | Promise<T>,
  ): Promise<Attempt<T>> {
    const target = this.#target;
    const exchange = startExchange(route, target, request);
    const release = manner.limitMs ? abortAfter(exchange, manner.limitMs) : abortWhenDead(exchange, route, target);
    try {
      const response = await exchange.response;
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return { result: await read(response) };
      const failure = refusal(target, status, await readBody(response));
      if (isStream(request.body)) exchange.abort(failure);
      return { failure, retryInMs: retryAfterRefusal(response) };
    } catch (cause) {
      route.abandon?.();
      this.#route = undefined;
      return { failure: unreachable(target, cause), retryInMs: retryAfterBreak(target, cause, manner.repeatable) };
    } finally {
      release();
    }
  }

  async #findRoute(answerMs: number): Promise<Route> {
    const patience = { wait: this.#waitForDaemon, answerMs };
    const startedAt = Date.now();
    try {
      const route = await (this.#route ??= findRoute(this.#home, this.#target, patience));
      const wasCold = this.#target.kind === "local" && Date.now() - startedAt > WARM_DAEMON_MS;
      if (wasCold && this.#waitForDaemon) this.#graceEndsAt = Date.now() + COLD_GRACE_MS;
      return route;
    } catch (cause) {
      this.#route = undefined;
      throw unreachable(this.#target, cause);
    }
  }
}

function rawResponse(target: Target, response: IncomingMessage): RawResponse {
  async function* body(): AsyncIterable<Uint8Array> {
    try {
      yield* response;
    } catch (cause) {
      throw unreachable(target, cause);
    }
  }
  const json = <T>() => readJson<T>(response).catch((cause: unknown) => Promise.reject(unreachable(target, cause)));
  return { headers: response.headers, body: body(), json };
}
