// What rows say about their thread.
import type { Conversation } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";

/** A fork or a subagent repeats its parent's `session_meta` after its own. */
export function describeThread(conversation: Conversation, meta: Row): void {
  if (conversation.id === undefined) {
    conversation.id = asText(meta.id);
    conversation.parentId = parentThread(meta);
    conversation.remote = asText(asRow(meta.git).repository_url);
  }
  if (conversation.id !== asText(meta.id)) return;
  conversation.cwd = asText(meta.cwd) ?? conversation.cwd;
  conversation.gitBranch = asText(asRow(meta.git).branch) ?? conversation.gitBranch;
  conversation.headless = conversation.headless !== false && isHeadless(meta);
}

export function describeTurn(conversation: Conversation, context: Row): void {
  conversation.model = asText(context.model) ?? conversation.model;
  conversation.cwd = asText(context.cwd) ?? conversation.cwd;
}

/** A name is in the index of names, and for some versions in the rollout too. The later one holds. */
export function nameThread(conversation: Conversation, name: unknown, at: string | undefined): void {
  const title = asText(name);
  if (title === undefined || (at ?? "") < (conversation.titleAt ?? "")) return;
  Object.assign(conversation, { title, titleByUser: true, titleAt: at });
}

export function isHeadless({ source, originator }: Row): boolean {
  return source === "exec" || source === "mcp" || originator === "codex_exec";
}

/** The thread that started this one as a subagent. */
export function parentThread(meta: Row): string | undefined {
  const spawn = asRow(asRow(asRow(meta.source).subagent).thread_spawn);
  return asText(meta.parent_thread_id ?? spawn.parent_thread_id);
}
