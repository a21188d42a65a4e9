// The routes that need no token.
import { withinTime } from "@agent-continuity/worker/within-time";
import type { FastifyInstance } from "fastify";
import { silentDatabase } from "../database/failures.ts";
import { openApiDocument } from "../http/openapi.ts";
import type { Metrics } from "../metrics.ts";
import { allRoutes } from "./all.ts";

const READY_WITHIN_MS = 2000;
/** Many load balancers and monitors ask with HEAD. */
const WITH_HEAD = { exposeHeadRoute: true };

export function serveStatus(app: FastifyInstance, pingDatabase: () => Promise<unknown>, metrics: Metrics): void {
  let document: string | undefined;

  app.get("/healthz", WITH_HEAD, async () => ({ status: "alive" }));
  app.get("/readyz", WITH_HEAD, async () => {
    await withinTime(READY_WITHIN_MS, pingDatabase()).catch((cause: unknown) => {
      throw silentDatabase(cause);
    });
    return { status: "ready" };
  });
  app.get("/metrics", async (_request, reply) => reply.type(metrics.mediaType).send(await metrics.render()));
  app.get("/openapi.json", (_request, reply) => {
    document ??= JSON.stringify(openApiDocument(allRoutes));
    return reply.type("application/json").send(document);
  });
}
