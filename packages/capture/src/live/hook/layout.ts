// Where capture keeps its files. The hook and the catch-up process talk only through them.
import path from "node:path";
import { fingerprint } from "@agent-continuity/home/fingerprint";

/** What chooses the store, apart from the login of a conversation's own folder. */
export interface StoreChoice {
  home: string;
  server?: string | undefined;
  local?: boolean | undefined;
}

/** The notes that are meant for one choice of store, and the one process that catches up on them. */
export interface Lane extends StoreChoice {
  folder: string;
}

export interface ConversationName {
  agent: string;
  conversationId: string;
}

export function captureFolder(home: string, ...names: string[]): string {
  return path.join(home, "capture", ...names);
}

export function laneOf({ home, server, local }: StoreChoice, env: NodeJS.ProcessEnv = process.env): Lane {
  const store = local ? "local" : server || env.AGENT_CONTINUITY_URL;
  const name = fingerprint(`${store ?? ""} ${env.DATABASE_URL ?? ""}`);
  return { home, server, local, folder: captureFolder(home, "lanes", name) };
}

/** Safe as a file's name, whatever the agent calls its conversation. */
export function keyOf({ agent, conversationId }: ConversationName): string {
  return `${agent}-${fingerprint(conversationId)}`;
}

export function conversationFile(home: string, conversation: ConversationName): string {
  return captureFolder(home, "conversations", `${keyOf(conversation)}.json`);
}
