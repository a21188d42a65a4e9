import type { Scrub } from "@agent-continuity/core/erasure/scrub";

/** Whether `scrub` finds anything in a blob. */
export function blobHolds(content: Buffer, scrub: Scrub): boolean {
  const text = content.toString("utf8");
  return scrub(text) !== text;
}
