import { LIMITS } from "@agent-continuity/core/limits";
import { assertRole, type Caller } from "@agent-continuity/store/access/caller";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { whileAnswering } from "../database/while-answering.ts";
import { inputReader } from "./input.ts";
import type { Load } from "./load.ts";
import { type Api, layoutOf, type Route } from "./route.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** Set on every route that needs one, before its handler runs. */
    caller: Caller;
  }
}

const ATTACHMENT_REQUEST_BYTES = Math.ceil(LIMITS.blobBytes / 3) * 4 + 1024 * 1024;
/** What a body that does not say its length is counted as. */
const UNKNOWN_BODY_BYTES = 4 * 1024 * 1024;

/** Serves a route: admits the request, authorises its caller, and only then reads and validates its body. */
export function serveRoute(app: FastifyInstance, api: Api, load: Load, route: Route): void {
  const { method, path } = layoutOf(route);
  const bodyLimit = "content_base64" in route.input.shape ? ATTACHMENT_REQUEST_BYTES : LIMITS.requestBytes;
  const readInput = inputReader(route);

  app.route({
    method,
    url: path.replaceAll(/\{(\w+)\}/g, ":$1"),
    bodyLimit,
    async onRequest(request, reply) {
      reply.raw.once("close", load.admit(route.upload ? 0 : Math.min(declaredBytes(request), bodyLimit)));
      request.caller = await whileAnswering(api.pingDatabase, api.identify(request));
      assertRole(request.caller, route.role);
    },
    handler(request, reply) {
      if ("mediaType" in route.output) reply.type(route.output.mediaType);
      const call = { api, caller: request.caller, input: readInput(request), request, reply };
      return whileAnswering(api.pingDatabase, route.handle(call));
    },
  });
}

function declaredBytes({ headers }: FastifyRequest): number {
  return headers["transfer-encoding"] ? UNKNOWN_BODY_BYTES : Number(headers["content-length"] ?? 0);
}
