import { readFileSync } from "node:fs";
import { ContinuityError } from "@agent-continuity/core/errors";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { decodeLeniently } from "@agent-continuity/home/text-file";

/** A profile's `sourceHash`. It depends on the files' text, not on their place, order, encoding or line endings. */
export function fingerprintSource(files: readonly (string | URL)[]): string {
  if (files.length === 0) throw new ContinuityError("invalid_input", "A fingerprint needs at least one source file.");
  const digests = files.map((file) => sha256Hex(decodeLeniently(readFileSync(file)).replaceAll("\r\n", "\n")));
  return sha256Hex(digests.sort().join(""));
}
