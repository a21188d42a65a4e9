// A hook loads this, so it imports only types.
import type { Conversation } from "./conversations.ts";

/** The usage limit that a conversation stands at, by its transcript, or by what a hook or an exit code said. */
export function limitOf({ finished, progress, resetsAt }: Conversation): { resetsAt: string | undefined } | undefined {
  if ((finished ?? progress?.ending?.stop_reason) !== "usage_limit") return undefined;
  return { resetsAt: progress?.ending?.resets_at ?? (finished && resetsAt) };
}
