import { ContinuityError } from "@agent-continuity/core/errors";
import { VERSION } from "@agent-continuity/home/installation";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { PAGE_ROUTE, serveDocument } from "./document.ts";
import { isCrossOrigin, isKnownHost, protectReply } from "./origins.ts";
import { packInstallation } from "./own-package.ts";

/** Adds the page, and the package that it offers to new colleagues, to a team's server that goes by `hostNames`. */
export function serveTeamPage(app: FastifyInstance, hostNames: readonly string[]): void {
  app.addHook("onRequest", async (request, reply) => {
    protectReply(reply);
    assertBrowserMayAsk(request, hostNames);
  });
  serveDocument(app, "token");

  let packed: Promise<Buffer> | undefined;
  app.get(`/cli/agent-continuity-${VERSION}.tgz`, async (_request, reply) => {
    packed ??= packInstallation().catch((error: unknown) => {
      packed = undefined;
      throw error;
    });
    const tarball = await packed;
    return reply.type("application/gzip").send(tarball);
  });
}

/** Other clients may use any name for the server: what protects the data is the token. */
function assertBrowserMayAsk({ headers, routeOptions }: FastifyRequest, hostNames: readonly string[]): void {
  const isPage = routeOptions.url === PAGE_ROUTE;
  const hint = "To use the page under a host name, add the name to AGENT_CONTINUITY_HOSTS on the server.";
  if ((isPage || headers.origin !== undefined) && !isKnownHost(headers, hostNames)) {
    throw new ContinuityError("denied", "This server does not serve browsers under that host name.", { hint });
  }
  // Any site may link to the page.
  if (!isPage && isCrossOrigin(headers, hostNames)) {
    throw new ContinuityError("denied", "Requests from other origins are refused.", { hint });
  }
}
