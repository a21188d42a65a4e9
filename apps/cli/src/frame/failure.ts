import path from "node:path";
import { ContinuityError, type ErrorCode, isContinuityError } from "@agent-continuity/core/errors";
import { forTerminal, printableJson } from "@agent-continuity/core/text/terminal";
import { isDraft } from "@agent-continuity/home/durable-write";
import type { GlobalOptions } from "../context.ts";

export const EXIT_CODES: Record<ErrorCode, number> = {
  internal: 1,
  invalid_input: 2,
  limit_exceeded: 2,
  not_found: 3,
  gone: 3,
  conflict: 4,
  lease_held: 4,
  fenced: 4,
  unauthenticated: 5,
  denied: 5,
  integrity_failure: 6,
  unreachable: 7,
  overloaded: 7,
  rate_limited: 7,
};

const FILE_FAILURES: Record<string, [ErrorCode, string]> = {
  ENOENT: ["not_found", "there is no such file or folder"],
  EISDIR: ["invalid_input", "it is a folder"],
  ENOTDIR: ["invalid_input", "a part of that path is not a folder"],
  EEXIST: ["conflict", "it already exists"],
  ENAMETOOLONG: ["invalid_input", "the name is too long"],
  ELOOP: ["invalid_input", "its links form a loop"],
  EACCES: ["denied", "permission is denied"],
  EPERM: ["denied", "permission is denied"],
  EROFS: ["denied", "the file system is read-only"],
  ENOSPC: ["unreachable", "the disk is full"],
};

/** Any failure as one that users can act on. */
export function explain(error: unknown): ContinuityError {
  if (isContinuityError(error)) return error;
  const failure: NodeJS.ErrnoException = error instanceof Error ? error : new Error(String(error));
  const hint = "This is a bug. Set AGENT_CONTINUITY_DEBUG=1 to see where it happened.";
  return fileFailure(failure) ?? new ContinuityError("internal", failure.message, { hint });
}

function fileFailure({
  code = "",
  syscall,
  path: file = "the file",
}: NodeJS.ErrnoException): ContinuityError | undefined {
  const isInFoldersPlace = syscall === "mkdir" && code === "EEXIST";
  const [errorCode, reason] = FILE_FAILURES[isInFoldersPlace ? "ENOTDIR" : code] ?? [];
  // Users never named a draft, only the folder that it is in.
  const named = isDraft(file) ? path.dirname(file) : file;
  return errorCode && new ContinuityError(errorCode, `Cannot use ${named}: ${reason}.`);
}

/** Prints a failure on standard error, and returns the exit code. */
export function reportFailure(error: unknown, format: GlobalOptions["format"]): number {
  const failure = explain(error);
  const sentence = forTerminal([failure.message, failure.hint].filter(Boolean).join(" "));
  process.stderr.write(`${format === "text" ? sentence : printableJson(failure.toBody())}\n`);
  if (process.env.AGENT_CONTINUITY_DEBUG) console.error(error);
  return EXIT_CODES[failure.code];
}
