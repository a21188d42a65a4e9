export const ERROR_CODES = [
  "invalid_input",
  "limit_exceeded",
  "not_found",
  /** The session was deleted or pruned, and only its tombstone is left. */
  "gone",
  "conflict",
  "lease_held",
  /** The run lost its lease, and may never write to its branch again. */
  "fenced",
  "unauthenticated",
  "denied",
  "integrity_failure",
  "unreachable",
  "overloaded",
  "rate_limited",
  "internal",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ErrorBody {
  error: { code: ErrorCode; message: string; hint: string | null };
}

/** An expected failure: `message` names the cause, and `hint` says what to do about it. */
export class ContinuityError extends Error {
  override readonly name: string = "ContinuityError";
  readonly code: ErrorCode;
  readonly hint: string | null;

  constructor(code: ErrorCode, message: string, options: { hint?: string | null; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.hint = options.hint ?? null;
  }

  toBody(): ErrorBody {
    return { error: { code: this.code, message: this.message, hint: this.hint } };
  }
}

/** Goes by shape, since each bundle has its own copy of the class. */
export function isContinuityError(error: unknown, ...codes: ErrorCode[]): error is ContinuityError {
  if (typeof error !== "object" || error === null || !("toBody" in error) || !("code" in error)) return false;
  return codes.length === 0 || codes.some((code) => code === error.code);
}
