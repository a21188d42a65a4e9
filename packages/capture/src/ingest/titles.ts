// A session's title, from its conversation. An agent makes its own from all that it has heard, private times included.
import { statSync } from "node:fs";
import type { Conversation as Heading } from "@agent-continuity/agents/transcript/format";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import type { Opening } from "./opening.ts";
import { overlaps, type TimeSpan } from "./spans.ts";

const MAX_TITLE_LENGTH = 80;
/** Enough that a secret which starts within the title is seen whole. */
const TITLE_SOURCE_LENGTH = 20_000;

/** The transcript's own title, unless a private time falls between its start and its last change. */
export function safeTitle(
  file: string,
  { first }: Opening,
  { title, titleAt }: Heading,
  keptOut: readonly TimeSpan[],
): string | undefined {
  const changes = [file, `${file}-wal`].map((name) => statSync(name, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const fromMs = Date.parse(first.at ?? "") || Date.now();
  return overlaps(keptOut, fromMs, Math.max(fromMs, Date.parse(titleAt ?? "") || 0, ...changes)) ? undefined : title;
}

export function titleOf(words: string | undefined, format: string, clean: (text: string) => string): string {
  const text = clean((words ?? "").slice(0, TITLE_SOURCE_LENGTH));
  const letters = Array.from(text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim());
  if (letters.length === 0) return `Imported ${format} conversation`;
  return letters.length > MAX_TITLE_LENGTH ? `${letters.slice(0, MAX_TITLE_LENGTH - 1).join("")}…` : letters.join("");
}

/** A title is not worth failing an import for, as it would while a colleague holds the lease. */
export async function rename(client: Client, session_id: string, title: string): Promise<void> {
  await client.updateSession({ session_id, title }).catch((error: unknown) => {
    if (!isContinuityError(error, "lease_held", "denied")) throw error;
  });
}
