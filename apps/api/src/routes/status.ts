// The routes that need no token.
import { ContinuityError } from "@agent-continuity/core/errors";
import { withinTime } from "@agent-continuity/worker/within-time";
import type { FastifyInstance } from "fastify";
import { openApiDocument } from "../http/openapi.ts";
import type { Metrics } from "../metrics.ts";
import { allRoutes } from "./all.ts";

const READY_WITHIN_MS = 2000;

export function serveStatus(app: FastifyInstance, pingDatabase: () => Promise<unknown>, metrics: Metrics): void {
  let document: string | undefined;

  app.get("/healthz", async () => ({ status: "alive" }));
  app.get("/readyz", async () => {
    await withinTime(READY_WITHIN_MS, pingDatabase()).catch((cause: unknown) => {
      throw new ContinuityError("unreachable", "The database does not answer.", { cause });
    });
    return { status: "ready" };
  });
  app.get("/metrics", async (_request, reply) => reply.type(metrics.mediaType).send(await metrics.render()));
  app.get("/openapi.json", (_request, reply) => {
    document ??= JSON.stringify(openApiDocument(allRoutes));
    return reply.type("application/json").send(document);
  });
}
