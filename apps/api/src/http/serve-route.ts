import { assertRole, type Caller } from "@agent-continuity/store/access/caller";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { whileAnswering } from "../database/while-answering.ts";
import { withStreamedContent } from "./content-reply.ts";
import { inputReader } from "./input.ts";
import type { Load } from "./load.ts";
import { mayBeLarge, readJson, withContent } from "./read-body.ts";
import { type Api, layoutOf, type Route } from "./route.ts";
import { Turns } from "./turns.ts";
import { Visit } from "./visit.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** Set on every route that needs one, before its handler runs. */
    caller: Caller;
  }
}

/** What keeps one user from taking the whole server. */
export interface Fairness {
  load: Load;
  /** These two leave some of the database's connections to others, and bound the replies that a user has in memory. */
  reads: Turns;
  writes: Turns;
  /** For work that needs a whole blob in memory. */
  bulk: Turns;
}

export function fairnessUnder(load: Load): Fairness {
  const fourEach = { perUser: 4, total: Infinity };
  return { load, reads: new Turns(fourEach), writes: new Turns(fourEach), bulk: new Turns({ perUser: 1, total: 3 }) };
}

/** Serves a route: authorises its caller, admits the request, and only then reads and validates its body. */
export function serveRoute(
  app: FastifyInstance,
  api: Api,
  { load, reads, writes, bulk }: Fairness,
  route: Route,
): void {
  const { method, path, otherFieldsIn } = layoutOf(route);
  const isStream = route.upload !== undefined || "mediaType" in route.output;
  const takesContent = "content_base64" in route.input.shape;
  const readInput = inputReader(route);

  async function answer(request: FastifyRequest, reply: FastifyReply, visit: Visit): Promise<unknown> {
    const inputWith = (body: unknown) => readInput({ params: request.params, query: request.query, body });
    const waitForBulk = () => visit.waitFor(bulk);
    const handle = (input: Record<string, unknown>) =>
      route.handle({ api, caller: request.caller, input, request, reply, waitForBulk });

    visit.take("requests");
    if (takesContent && mayBeLarge(request)) {
      return withContent(request, visit, async (body, loadContent) => {
        const input = inputWith(body);
        await waitForBulk();
        return handle(loadContent ? { ...input, content_base64: await loadContent() } : input);
      });
    }
    const input = inputWith(otherFieldsIn === "body" ? await readJson(request, visit) : undefined);
    if (isStream) visit.take("streams");
    else if (route.isBulky?.(input)) await waitForBulk();
    else if (!route.sharesCommits) await visit.waitFor(method === "GET" ? reads : writes);
    return handle(input);
  }

  app.route({
    method,
    url: path.replaceAll(/\{(\w+)\}/g, ":$1"),
    async onRequest(request) {
      request.caller = await whileAnswering(api.pingDatabase, api.identify(request));
      assertRole(request.caller, route.role);
    },
    async handler(request, reply) {
      if ("mediaType" in route.output) reply.type(route.output.mediaType);
      const visit = new Visit(load, request.caller.user, reply);
      const output = answer(request, reply, visit).finally(() => visit.leave());
      return withStreamedContent(await whileAnswering(api.pingDatabase, output), reply);
    },
  });
}
