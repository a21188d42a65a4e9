// A briefing is context that waits for a conversation. Whichever of its hooks can next add context hands it over, so
// one that a slow store made late is not lost, and no hook has to talk to the store.
import { existsSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { ageMs, block, readJson } from "../../files.ts";
import type { Conversation } from "../../ingest/conversations.ts";
import { captureFolder, conversationFile, type ConversationName, keyOf } from "../../layout.ts";
import type { Inbox } from "./inbox.ts";

/** The most that all four agents take whole. */
export const MAX_BRIEFING_BYTES = 10_000;

const POLL_MS = 4;
const SILENCE_REMEMBERED_MS = 60_000;

function fileOf(home: string, conversation: ConversationName): string {
  return captureFolder(home, "briefings", `${keyOf(conversation)}.txt`);
}

/** Replaces one that was not handed over. */
export function postBriefing(home: string, conversation: ConversationName, text: string): void {
  privateFolder(captureFolder(home, "briefings"));
  writeDurably(fileOf(home, conversation), text);
}

export function hasBriefing(home: string, conversation: ConversationName): boolean {
  return existsSync(fileOf(home, conversation));
}

/** Of hooks that run at once, only the one that removes the file gets it. */
export function takeBriefing(home: string, conversation: ConversationName): string | null {
  const file = fileOf(home, conversation);
  const text = readIfThere(file) ?? null;
  try {
    if (text !== null) unlinkSync(file);
    return text;
  } catch {
    return null;
  }
}

/** Briefings quote stored text, so they must go when some of it is erased or deleted. */
export function dropBriefings(home: string): void {
  rmSync(captureFolder(home, "briefings"), { recursive: true, force: true });
}

/** Blocks until the note is answered, for at most `waitMs`, and not at all for a store that has just kept silent. */
export function awaitAnswer(inbox: Inbox, note: ConversationName & { atMs: number }, waitMs: number): void {
  if (ageMs(silenceFile(inbox)) < SILENCE_REMEMBERED_MS) return;
  const deadline = Date.now() + waitMs;
  while (timesOf(inbox.home, note).answeredAtMs < note.atMs && Date.now() < deadline) block(POLL_MS);
}

/** Whether a conversation's next prompt should wait for a briefing. */
export function hasNews(home: string, conversation: ConversationName): boolean {
  const { newsAtMs, answeredAtMs } = timesOf(home, conversation);
  return newsAtMs > answeredAtMs;
}

function timesOf(home: string, conversation: ConversationName) {
  const { newsAtMs = 0, answeredAtMs = 0 } = readJson<Conversation>(conversationFile(home, conversation)) ?? {};
  return { newsAtMs, answeredAtMs };
}

export function rememberSilence(inbox: Inbox, isSilent: boolean): void {
  if (!isSilent) rmSync(silenceFile(inbox), { force: true });
  else if (existsSync(inbox.folder)) writeFileSync(silenceFile(inbox), "");
}

function silenceFile(inbox: Inbox): string {
  return path.join(inbox.folder, "silent");
}

/** How long a hook waits for a briefing that is due. */
export function briefingWaitMs(env: NodeJS.ProcessEnv = process.env): number {
  const given = Number(env.AGENT_CONTINUITY_HOOK_WAIT_MS || Number.NaN);
  return given >= 0 ? given : 2000;
}
