// The one place where a failure becomes an HTTP status.
import { ContinuityError, type ErrorCode, isContinuityError } from "@agent-continuity/core/errors";
import type { Logger } from "@agent-continuity/worker/logger";
import type { FastifyReply, FastifyRequest } from "fastify";
import { isDatabaseOutage } from "../database/failures.ts";

const STATUS: Record<ErrorCode, number> = {
  invalid_input: 400,
  unauthenticated: 401,
  denied: 403,
  not_found: 404,
  conflict: 409,
  lease_held: 409,
  fenced: 409,
  gone: 410,
  limit_exceeded: 413,
  integrity_failure: 422,
  rate_limited: 429,
  internal: 500,
  unreachable: 503,
  overloaded: 503,
};

const OUTAGE_LOG_PAUSE_MS = 5000;

/** Answers a failed request, and logs the failures that are the operator's business. */
export function errorHandler(log: Logger): (error: unknown, request: FastifyRequest, reply: FastifyReply) => void {
  let quietUntilMs = 0;
  return (error, request, reply) => {
    const told = publicError(error);
    if (told.code === "internal" || told.code === "integrity_failure") {
      log.error({ route: request.routeOptions.url, err: error }, "request failed");
    } else if (told.code === "unreachable" && performance.now() >= quietUntilMs) {
      // In an outage every request fails alike.
      quietUntilMs = performance.now() + OUTAGE_LOG_PAUSE_MS;
      log.error({ err: error }, "the database cannot be used");
    }
    sendError(reply, told);
  };
}

/** What a caller may be told about a failure. */
export function publicError(error: unknown): ContinuityError {
  if (isContinuityError(error)) return error;
  const { statusCode = 500, code } = error as { statusCode?: number; code?: string };
  if (statusCode < 500)
    return new ContinuityError("invalid_input", `The request is malformed (${code ?? statusCode}).`);
  if (isDatabaseOutage(error)) {
    return new ContinuityError("unreachable", "The server's database is down, full or out of reach.", {
      hint: "Try again shortly.",
    });
  }
  return new ContinuityError("internal", "The server failed to handle this request.", {
    hint: "This is a bug. The server's log has the details.",
  });
}

export function sendError(reply: FastifyReply, error: ContinuityError): FastifyReply {
  const status = STATUS[error.code];
  if (status === 429 || status === 503) reply.header("retry-after", "1");
  if (status === 401) reply.header("www-authenticate", "Bearer");
  return reply.code(status).type("application/json; charset=utf-8").send(error.toBody());
}
