// Where capture keeps its files. The hook loads this, so it stays small.
import path from "node:path";
import { fingerprint } from "@agent-continuity/home/fingerprint";

export interface ConversationName {
  agent: string;
  conversationId: string;
}

export function captureFolder(home: string, ...names: string[]): string {
  return path.join(home, "capture", ...names);
}

/** Safe as a file's name, whatever the agent calls its conversation. */
export function keyOf({ agent, conversationId }: ConversationName): string {
  return `${agent}-${fingerprint(conversationId)}`;
}

export function conversationFile(home: string, conversation: ConversationName): string {
  return captureFolder(home, "conversations", `${keyOf(conversation)}.json`);
}
