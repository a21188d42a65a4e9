// What the daemon serves on a TCP port, which every user of the machine can reach.
import { PassThrough } from "node:stream";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { FastifyInstance } from "fastify";
import { type AppOptions, buildApp } from "../app.ts";
import { bearerToken } from "../serve/bearer.ts";
import { PAGE_ROUTE, serveDocument } from "./document.ts";
import { isCrossOrigin, isLoopbackHost, protectReply } from "./origins.ts";
import type { Passes } from "./passes.ts";

const EXCHANGE_ROUTE = "/page/credential";

/** The page, and the API for those who hold one of `passes`. */
export function buildLoopbackApp(options: AppOptions, passes: Passes): FastifyInstance {
  // The page has no use for backups, tokens or settings, so its credential does not reach them.
  const app = buildApp({
    ...options,
    identify: async (request) => ({ ...(await options.identify(request)), role: "writer" }),
  });

  app.addHook("onRequest", async (request, reply) => {
    protectReply(reply);
    const route = request.routeOptions.url;
    if (!isLoopbackHost(request.headers) || (route !== PAGE_ROUTE && isCrossOrigin(request.headers))) {
      throw new ContinuityError("denied", "Requests from other origins and host names are refused.");
    }
    if (route !== PAGE_ROUTE && route !== EXCHANGE_ROUTE) passes.assertValid(bearerToken(request));
  });

  serveDocument(app, "link");
  app.post(EXCHANGE_ROUTE, async (request) => ({ credential: passes.exchange(bearerToken(request) ?? "") }));
  servePresence(app, options);
  return app;
}

/** A reply that lasts as long as the page is open. It counts as load, so the daemon does not take itself for idle. */
function servePresence(app: FastifyInstance, { load }: AppOptions): void {
  const replies = new Set<PassThrough>();
  app.addHook("preClose", async () => replies.forEach((body) => body.end()));
  app.get("/page/presence", (_request, reply) => {
    const release = load?.admit("the page", "requests");
    const body = new PassThrough();
    replies.add(body);
    reply.raw.once("close", () => {
      replies.delete(body);
      release?.();
    });
    body.write(":\n\n");
    return reply.type("text/event-stream").send(body);
  });
}
