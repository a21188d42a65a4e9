import { ContinuityError } from "@agent-continuity/core/errors";
import { authenticate } from "@agent-continuity/store/access/authenticate";
import type { Store } from "@agent-continuity/store/store";
import type { FastifyRequest } from "fastify";
import type { Api } from "../http/route.ts";
import type { RateLimit } from "./rate-limit.ts";

export function bearerToken({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** Identifies callers by their bearer tokens, and holds each token to its rate. */
export function byBearerToken(store: Store, rateLimit: RateLimit): Api["identify"] {
  return async (request) => {
    const token = bearerToken(request);
    if (token === undefined) {
      throw new ContinuityError("unauthenticated", "This request needs a token.", {
        hint: "Run `agent-continuity login URL`, or send the header `Authorization: Bearer TOKEN`.",
      });
    }
    const caller = await authenticate(store, token);
    // An open stream is identified again and again, and is still one request.
    if (!request.caller) rateLimit.take(caller.token_id);
    return caller;
  };
}
