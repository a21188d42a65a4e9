import {
  ContinuityError,
  ERROR_CODES,
  type ErrorBody,
  type ErrorCode,
  isContinuityError,
} from "@agent-continuity/core/errors";
import type { Target } from "../target.ts";

/** Whether a write that failed this way may succeed later, unchanged. Any other failure is a definite refusal. */
export function isOutage(error: unknown): error is ContinuityError {
  return isContinuityError(error, "unreachable", "overloaded", "rate_limited", "internal");
}

const SANDBOX_HINT = "Inside an agent's sandbox, use the agent-continuity MCP tools, which run outside it.";
const CERTIFICATE_HINT =
  "For a private certificate authority, use `login --ca-file F` or set AGENT_CONTINUITY_CA_FILE.";

export function unreachable(target: Target, cause: unknown): ContinuityError {
  if (isContinuityError(cause)) return cause;
  const { code = "", message } = cause as NodeJS.ErrnoException;
  const place = target.kind === "remote" ? target.address : "the local store";
  return new ContinuityError("unreachable", `Cannot reach ${place}: ${message.trim() || code}.`, {
    hint: hintFor(code),
    cause,
  });
}

function hintFor(code: string): string {
  if (/^(?:EPERM|EACCES|EROFS)$/.test(code)) return SANDBOX_HINT;
  return /CERT|SIGNATURE|ISSUER/.test(code) ? CERTIFICATE_HINT : "Try again, or run `agent-continuity doctor`.";
}

/** For answers that come from something in between, such as a reverse proxy. */
const CODE_BY_STATUS: Record<number, ErrorCode> = {
  401: "unauthenticated",
  403: "denied",
  413: "limit_exceeded",
  414: "limit_exceeded",
  429: "rate_limited",
  431: "limit_exceeded",
};

export function refusal(target: Target, status: number, body: string): ContinuityError {
  const error = apiError(body);
  if (error) return new ContinuityError(error.code, error.message, { hint: error.hint });
  return new ContinuityError(
    CODE_BY_STATUS[status] ?? "unreachable",
    `${target.address} answered with HTTP ${status}.`,
    {
      hint: "Check the server's URL, its path prefix, and any proxy in between.",
    },
  );
}

function apiError(body: string): ErrorBody["error"] | null {
  try {
    const { error } = JSON.parse(body) as ErrorBody;
    return ERROR_CODES.includes(error.code) && typeof error.message === "string" ? error : null;
  } catch {
    return null;
  }
}
