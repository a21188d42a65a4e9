import { existsSync } from "node:fs";
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import type { OpenTranscript } from "@agent-continuity/agents/transcript/open";
import { readConversation } from "./conversations.ts";

/** Subagents start subagents, but not this deep: files that name each other do. */
export const MAX_DEPTH = 6;

/** The transcript of the conversation that started a subagent: where its agent keeps it, or where it was imported from. */
export async function parentTranscript(
  home: string,
  child: OpenTranscript,
  conversationId: string,
): Promise<{ ref: TranscriptRef; isAtHand: boolean } | undefined> {
  if (!child.owner) return undefined;
  const atHand = await child.owner.parent(child, conversationId);
  if (atHand) return { ref: atHand, isAtHand: true };
  const file = readConversation(home, { agent: child.format.name, conversationId })?.transcript;
  return file !== undefined && existsSync(file) ? { ref: { file, conversationId }, isAtHand: false } : undefined;
}
