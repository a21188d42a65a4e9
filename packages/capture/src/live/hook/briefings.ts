// A briefing is context that waits for a conversation. Whichever of its hooks can next add context hands it over, so
// one that a slow store made late is not lost, and no hook has to talk to the store.
import { existsSync, mkdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";
import { ageMs, readIfThere } from "./files.ts";
import { captureFolder, type ConversationName, keyOf, type Lane } from "./layout.ts";

/** The most that all four agents take whole. */
export const MAX_BRIEFING_BYTES = 10_000;

const POLL_MS = 4;
const SILENCE_REMEMBERED_MS = 60_000;

function fileOf(home: string, conversation: ConversationName, extension: "txt" | "due" | "answered"): string {
  return captureFolder(home, "briefings", `${keyOf(conversation)}.${extension}`);
}

/** Replaces one that was not handed over. */
export function postBriefing(home: string, conversation: ConversationName, text: string): void {
  privateFolder(captureFolder(home, "briefings"));
  writeDurably(fileOf(home, conversation, "txt"), text);
}

export function hasBriefing(home: string, conversation: ConversationName): boolean {
  return existsSync(fileOf(home, conversation, "txt"));
}

/** Of hooks that run at once, only the one that removes the file gets it. */
export function takeBriefing(home: string, conversation: ConversationName): string | null {
  const file = fileOf(home, conversation, "txt");
  const text = readIfThere(file);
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

/** Says that there is likely to be something to tell, so that the conversation's next prompt waits to hear it. */
export function markDue(home: string, conversation: ConversationName): void {
  privateFolder(captureFolder(home, "briefings"));
  writeFileSync(fileOf(home, conversation, "due"), "");
}

/** Whether the conversation was marked as due. The mark is used up. */
export function takeDue(home: string, conversation: ConversationName): boolean {
  const file = fileOf(home, conversation, "due");
  const isDue = existsSync(file);
  if (isDue) rmSync(file, { force: true });
  return isDue;
}

/** Lets the hooks that asked up to `atMs` go on: their briefing is posted, or there will be none in time. */
export function markAnswered(home: string, conversation: ConversationName, atMs: number): void {
  try {
    // Not recursive: a home folder that was removed must stay so.
    if (!existsSync(captureFolder(home, "briefings"))) mkdirSync(captureFolder(home, "briefings"), { mode: 0o700 });
    writeFileSync(fileOf(home, conversation, "answered"), String(atMs));
  } catch {
    // Their wait ends by itself.
  }
}

/** Blocks until the note is answered, for at most `waitMs`, and not at all for a store that has just kept silent. */
export function awaitAnswer(lane: Lane, note: ConversationName & { atMs: number }, waitMs: number): void {
  if (ageMs(silenceFile(lane)) < SILENCE_REMEMBERED_MS) return;
  const isAnswered = () => Number(readIfThere(fileOf(lane.home, note, "answered"))) >= note.atMs;
  const deadline = Date.now() + waitMs;
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
  while (!isAnswered() && Date.now() < deadline) Atomics.wait(neverSignalled, 0, 0, POLL_MS);
}

export function forgetBriefings(home: string, conversation: ConversationName): void {
  for (const extension of ["txt", "due", "answered"] as const)
    rmSync(fileOf(home, conversation, extension), { force: true });
}

export function rememberSilence(lane: Lane, isSilent: boolean): void {
  if (!isSilent) rmSync(silenceFile(lane), { force: true });
  else if (existsSync(lane.folder)) writeFileSync(silenceFile(lane), "");
}

function silenceFile(lane: Lane): string {
  return path.join(lane.folder, "silent");
}

/** How long a hook waits for a briefing that is due. */
export function briefingWaitMs(env: NodeJS.ProcessEnv = process.env): number {
  const given = Number(env.AGENT_CONTINUITY_HOOK_WAIT_MS || Number.NaN);
  return given >= 0 ? given : 2000;
}
