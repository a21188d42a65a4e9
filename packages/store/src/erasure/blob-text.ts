import { gunzipSync } from "node:zlib";
import type { Scrub } from "@agent-continuity/core/erasure/scrub";
import { LIMITS } from "@agent-continuity/core/limits";

/** Whether `scrub` finds anything in a blob read as UTF-8 or UTF-16. Recorded work is gzip, so that is opened too. */
export function blobHolds(content: Buffer, scrub: Scrub): boolean {
  const bytes = unzipped(content);
  return (["utf8", "utf16le"] as const).some((encoding) => {
    const text = bytes.toString(encoding);
    return scrub(text) !== text;
  });
}

function unzipped(content: Buffer): Buffer {
  try {
    return gunzipSync(content, { maxOutputLength: 2 * LIMITS.blobBytes });
  } catch {
    return content;
  }
}
