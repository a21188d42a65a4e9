// What this machine knows about each conversation that it has captured. It holds ids and paths, and no text.
import { rmSync } from "node:fs";
import type { StopReason } from "@agent-continuity/core/events/fields";
import { forgetBriefings, markDue } from "../live/hook/briefings.ts";
import { ageMs, filesIn, readJson, writeJson } from "../live/hook/files.ts";
import { captureFolder, conversationFile, type ConversationName } from "../live/hook/layout.ts";

export interface Link {
  session_id: string;
  branch_id: string;
  run_id: string;
}

export interface Conversation extends ConversationName {
  cwd: string;
  transcript?: string | undefined;
  /** Where it is recorded. It has none before its first message. */
  link?: Link | undefined;
  /** When it last did anything. */
  seenAtMs: number;
  /** A prompt was given, and no hook has yet said that its turn is over. */
  midTurn?: boolean | undefined;
  /** Why its run ended, if the run's last event is a `run.finished`. */
  finished?: StopReason | "completed" | undefined;
  /** The same, as far as its transcript tells. */
  transcriptEnding?: Conversation["finished"];
  /** When another agent, or a handoff, last took the session on from it. */
  leftAtMs?: number | undefined;
  /** A lease was taken in its name, which nothing else will give up. */
  leased?: boolean | undefined;
  /** The latest run of another conversation's that a briefing has told it about. */
  briefedOnRun?: string | undefined;
  unknown?: number | undefined;
  damaged?: number | undefined;
}

/** For how long silence in the middle of a turn is taken for thought, or for a slow tool. */
export const MID_TURN_PATIENCE_MS = 60_000;
const KEPT_FOR_MS = 90 * 86_400_000;

export function readConversation(home: string, name: ConversationName): Conversation | null {
  return readJson<Conversation>(conversationFile(home, name));
}

/** Changes only the given fields, since `continue` and the catch-up process may both be following it. */
export function updateConversation(
  home: string,
  { agent, conversationId, cwd }: ConversationName & { cwd: string },
  changes: Partial<Conversation>,
): Conversation {
  const name = { agent, conversationId };
  const known = readConversation(home, name);
  const conversation = { ...name, cwd, seenAtMs: 0, ...known, ...changes };
  if (JSON.stringify(conversation) !== JSON.stringify(known)) writeJson(conversationFile(home, name), conversation);
  return conversation;
}

export function allConversations(home: string): Conversation[] {
  return filesIn(captureFolder(home, "conversations")).flatMap((file) => readJson<Conversation>(file) ?? []);
}

export function conversationsOf(home: string, sessionId: string): Conversation[] {
  return allConversations(home).filter(({ link }) => link?.session_id === sessionId);
}

/** Another agent is taking the session on, so the next prompt in each older conversation should wait for the news. */
export function expectReturns(home: string, sessionId: string): void {
  for (const conversation of conversationsOf(home, sessionId)) {
    updateConversation(home, conversation, { leftAtMs: Date.now() });
    markDue(home, conversation);
  }
}

export function isWorking({ midTurn, finished, seenAtMs }: Conversation): boolean {
  return midTurn === true && !finished && Date.now() - seenAtMs < MID_TURN_PATIENCE_MS;
}

/** Nothing is lost: the importer keeps its own bookmarks, and a conversation that comes back is known again. */
export function forgetOldConversations(home: string): void {
  for (const file of filesIn(captureFolder(home, "conversations"))) {
    if (ageMs(file) < KEPT_FOR_MS) continue;
    const conversation = readJson<Conversation>(file);
    if (conversation !== null) forgetBriefings(home, conversation);
    rmSync(file, { force: true });
  }
}
