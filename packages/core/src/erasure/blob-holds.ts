import { gunzipSync } from "node:zlib";
import { LIMITS } from "../limits.ts";
import type { Scrub } from "./scrub.ts";

/** Whether `scrub` finds anything in a blob read as UTF-8 or UTF-16. Gzip is opened too: packed work is that. */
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
