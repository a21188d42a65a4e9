import type { Agent } from "@agent-continuity/agents/agent";
import { readJson } from "../../files.ts";
import type { Conversation } from "../../ingest/conversations.ts";
import { limitOf } from "../../ingest/limit.ts";
import { conversationFile } from "../../layout.ts";
import { limitAdvice } from "../../limit-words.ts";
import type { Note } from "./inbox.ts";

/** What to tell the person at a usage limit, or at a prompt that will meet it again. The model cannot pass it on. */
export function limitNotice(home: string, agent: Agent, note: Note): string | undefined {
  const isLimit = note.ending?.stop_reason === "usage_limit";
  if (!isLimit && note.moment !== "prompted") return undefined;
  const conversation = readJson<Conversation>(conversationFile(home, note));
  if (!conversation?.link) return undefined;
  const { link, leftAtMs = 0, progress } = conversation;
  const limit = isLimit ? { resetsAt: note.ending?.resets_at } : limitOf(conversation);
  const hasReset = Date.parse(limit?.resetsAt ?? "") < Date.now();
  const isCarriedOn = !isLimit && leftAtMs > (progress?.turns.at(-1)?.toMs ?? 0);
  return limit && !hasReset && !isCarriedOn ? limitAdvice(agent.title, limit.resetsAt, link.session_id) : undefined;
}
