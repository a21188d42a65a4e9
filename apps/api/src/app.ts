import { ContinuityError } from "@agent-continuity/core/errors";
import type { Logger } from "@agent-continuity/worker/logger";
import { fastify, type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import { errorHandler, publicError, sendError } from "./http/errors.ts";
import { Load, SHARED } from "./http/load.ts";
import type { Api } from "./http/route.ts";
import { fairnessUnder, serveRoute } from "./http/serve-route.ts";
import { hangUpOnStall } from "./http/stalls.ts";
import type { Metrics } from "./metrics.ts";
import { allRoutes } from "./routes/all.ts";
import { serveStatus } from "./routes/status.ts";

export interface AppOptions extends Pick<Api, "store" | "identify" | "pingDatabase"> {
  log: Logger;
  metrics: Metrics;
  load?: Load;
  /** How long a client may neither send nor read, while the server waits for it. */
  stallMs?: number;
}

/** Long enough to upload a large backup. */
const REQUEST_TIMEOUT_MS = 60 * 60_000;
const STALL_MS = 20_000;
const FINISH_WITHIN_MS = 15_000;

/** The whole API, not yet listening. The daemon and the team's server differ only in the options. */
export function buildApp({
  store,
  identify,
  pingDatabase,
  log,
  metrics,
  load = new Load(SHARED),
  stallMs = STALL_MS,
}: AppOptions): FastifyInstance {
  const closing = new AbortController();
  const api: Api = { store, identify, pingDatabase, closing: closing.signal };
  const app = fastify({
    requestTimeout: REQUEST_TIMEOUT_MS,
    exposeHeadRoutes: false,
    // Fastify's own refusal has another shape than ours, so a request that is already here is served.
    return503OnClosing: false,
    // Routes validate with zod. Without these, Fastify would load its own compilers at each start.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
    routerOptions: { maxParamLength: 1000 },
    frameworkErrors: (error, _request, reply) => void sendError(reply, publicError(error)),
  });

  app.decorateRequest("caller");
  app.addHook("onRequest", (request, reply, done) => {
    hangUpOnStall(request, reply, stallMs);
    done();
  });
  app.addHook("preClose", async () => closing.abort());
  app.addHook("onResponse", (request, reply, done) => {
    record(request, reply, log, metrics);
    // A connection that is kept alive would hold up the shutdown.
    if (closing.signal.aborted) app.server.closeIdleConnections();
    done();
  });
  app.setErrorHandler(errorHandler(log));
  app.setNotFoundHandler((_request, reply) => {
    const hint = "/openapi.json lists the routes. Check the server's URL, and that it is no older than the client.";
    return sendError(reply, new ContinuityError("not_found", "There is no such route.", { hint }));
  });

  serveStatus(app, pingDatabase, metrics);
  serveRoutes(app, api, load);
  return app;
}

function noSchemas(): never {
  throw new Error("No route has a Fastify schema.");
}

/** A route knows what kind of body it takes, and reads it itself, so the Content-Type header has no say. */
function serveRoutes(app: FastifyInstance, api: Api, load: Load): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, stream, done) => done(null, stream));
  const fairness = fairnessUnder(load);
  for (const route of allRoutes) serveRoute(app, api, fairness, route);
}

/** Only the route's pattern is kept: a URL's query may hold what someone searched for. */
function record(request: FastifyRequest, reply: FastifyReply, log: Logger, metrics: Metrics): void {
  const served = {
    method: request.method,
    route: request.routeOptions.url ?? "unknown",
    status: reply.statusCode,
    ms: reply.elapsedTime,
  };
  metrics.countRequest(served);
  log[served.status === 401 || served.status === 403 ? "info" : "debug"](served, "request");
}

/** Stops listening, lets the requests in hand finish, and hangs up on those that take too long. */
export async function closeApp(app: FastifyInstance): Promise<void> {
  const hangUp = setTimeout(() => app.server.closeAllConnections(), FINISH_WITHIN_MS);
  await app.close();
  clearTimeout(hangUp);
}
