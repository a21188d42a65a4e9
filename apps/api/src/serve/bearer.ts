import { ContinuityError } from "@agent-continuity/core/errors";
import { authenticate } from "@agent-continuity/store/access/authenticate";
import type { Store } from "@agent-continuity/store/store";
import type { Api } from "../http/route.ts";
import type { RateLimit } from "./rate-limit.ts";

/** Identifies callers by their bearer tokens, and holds each token to its rate. */
export function byBearerToken(store: Store, rateLimit: RateLimit): Api["identify"] {
  return async (request) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1];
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
