// One record for each conversation: all that this machine knows of it. Every change goes through `updateConversation`.
import { existsSync, rmSync } from "node:fs";
import type { ReaderPlace } from "@agent-continuity/agents/transcript/reader";
import type { StopReason } from "@agent-continuity/core/events/fields";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { ageMs, asOnlyWriter, filesIn, readJson, writeJson } from "../files.ts";
import { captureFolder, conversationFile, type ConversationName } from "../layout.ts";
import type { AgentTranscript } from "./find-transcripts.ts";
import type { Imported, RunEnding } from "./imported.ts";
import { takeVersion1Bookmarks } from "./version-1.ts";
import type { Erased, ScreenState } from "./screen.ts";
import type { SenderState } from "./sender.ts";
import type { TimeSpan } from "./spans.ts";

/** Where a conversation's first event goes. Without a branch, that is the caller's current one. */
export interface Destination {
  session_id: string;
  branch_id?: string | undefined;
}

export interface RunReference {
  session_id: string;
  branch_id: string;
  run_id: string;
}

/** From a prompt to the last record before the next one, in epoch milliseconds. */
export type Turn = Required<TimeSpan> & { toMs: number };

/** How far its transcript has been recorded. This only saves time: the store decides what is new. */
export interface Progress {
  /** The address of the store. */
  store: string;
  session_id: string;
  file: string;
  /** Of that file alone, as a hook can take it too. */
  stamp: string | null;
  readAtMs: number;
  reader: ReaderPlace | undefined;
  screen: ScreenState;
  sender: SenderState;
  ending: RunEnding | null;
  turns: Turn[];
  /** The user has said no more than hello, so the session may still need a title. */
  onlyGreeted?: boolean | undefined;
  /** Over the whole file: the records that were not understood by kind, and the damaged ones. */
  unknown: Record<string, number>;
  damaged: number;
  /** Records that differ from an earlier one with the same id. */
  collisions: number;
}

/** An import that found the conversation, and stored all of it with its subagents. This too only saves time. */
export interface WholeImport {
  release: string;
  found: AgentTranscript;
  /** Of the transcript as a whole, and of each file that was read. */
  stamps: { whole: string | null; files: Record<string, string | null> };
  /** What the same import would report now. */
  repeated: Imported;
}

/** Where a conversation may go, and what must stay out. A fork repeats its parent's records, so it inherits these. */
export interface Terms {
  /** The address of the store that it is kept in. */
  store?: string | undefined;
  boundTo?: Destination | undefined;
  /** A hook, `continue` or `handoff` has recorded it, and not only an import. */
  captured?: boolean | undefined;
  /** What was said while capture was paused or uninstalled. */
  keptOut?: TimeSpan[] | undefined;
  /** The user imported what was said in pauses before this. */
  pausesIncludedMs?: number | undefined;
  erased?: Erased | undefined;
  /** Its session was deleted by a command on this machine. A store without that tombstone must not begin it again. */
  removed?: boolean | undefined;
}

export interface Conversation extends ConversationName, Terms {
  version: typeof VERSION;
  cwd: string;
  transcript?: string | undefined;
  gitBranch?: string | undefined;
  /** Of the title that the user gave it, to notice a new one. */
  titleDigest?: string | undefined;
  /** A script or a plugin started it, and no person. */
  headless?: boolean | undefined;
  /** The session that its first record names, which its forks share. */
  ownSessionId?: string | undefined;
  /** What a wrapper has recorded already. */
  wrapped?: TimeSpan[] | undefined;
  /** Where it is recorded. It has none before its first message. */
  link?: RunReference | undefined;
  progress?: Progress | undefined;
  wholeImport?: WholeImport | undefined;
  /** Since when it has been recorded in another store than its own, as after a logout. */
  divertedAtMs?: number | undefined;
  /** When it was found that turns were waiting, and their transcript was gone. */
  lostAtMs?: number | undefined;

  /** When it last did anything. */
  seenAtMs: number;
  /** A prompt was given, and no hook has yet said that its turn is over. */
  midTurn?: boolean | undefined;
  /** Why its run ended, if the run's last event is a `run.finished`. */
  finished?: StopReason | "completed" | undefined;
  /** When the limit that `finished` it resets, where that is not in its transcript. */
  resetsAt?: string | undefined;
  /** When another agent, or a handoff, last took the session on from it. */
  leftAtMs?: number | undefined;
  /** A lease was taken in its name, which nothing else will give up. */
  leased?: boolean | undefined;
  /** The latest run of another conversation's that a briefing has told it about. */
  briefedOnRun?: string | undefined;
  /** Since when there is likely to be something to tell it, which its next prompt then waits to hear. */
  newsAtMs?: number | undefined;
  /** The hooks that asked for a briefing up to this time need wait no longer. */
  answeredAtMs?: number | undefined;
}

const VERSION = 2;
/** For how long silence in the middle of a turn is taken for thought, or for a slow tool. */
export const MID_TURN_PATIENCE_MS = 60_000;
const KEPT_FOR_MS = 90 * 86_400_000;

export function readConversation(home: string, name: ConversationName): Conversation | null {
  upgradeHome(home);
  return upgraded(readJson(conversationFile(home, name)));
}

/** Changes only the given fields, of the record as it is now: several processes may be following one conversation. */
export function updateConversation(
  home: string,
  { agent, conversationId, cwd }: ConversationName & { cwd: string },
  changes: Partial<Conversation> | ((known: Conversation) => Partial<Conversation>),
): Conversation {
  upgradeHome(home);
  const file = conversationFile(home, { agent, conversationId });
  return asOnlyWriter(file, () => {
    const stored = upgraded(readJson(file));
    const known = stored ?? { version: VERSION, agent, conversationId, cwd, seenAtMs: 0 };
    const conversation = { ...known, ...(typeof changes === "function" ? changes(known) : changes) };
    if (JSON.stringify(conversation) !== JSON.stringify(stored)) writeJson(file, conversation);
    return conversation;
  });
}

/** With `mentioning`, only the records that have that id or name in them, which is far quicker than reading all. */
export function allConversations(home: string, mentioning = ""): Conversation[] {
  return [...eachConversation(home, mentioning)];
}

/** The same, with one record in memory at a time. */
export function* eachConversation(home: string, mentioning: string): Generator<Conversation> {
  for (const file of recordFiles(home)) {
    const conversation = readIfThere(file)?.includes(mentioning) && upgraded(readJson(file));
    if (conversation) yield conversation;
  }
}

/** The most recently active first. */
export function capturedConversations(home: string): Conversation[] {
  return allConversations(home, '"captured":true').toSorted((a, b) => b.seenAtMs - a.seenAtMs);
}

/** The captured conversations of a session. */
export function conversationsOf(home: string, sessionId: string): Conversation[] {
  return allConversations(home, sessionId).filter(({ link, captured }) => captured && link?.session_id === sessionId);
}

/** By file. It never changes once it is set, so an import of thousands need not read each record for each of them. */
const ownSessionIds = new Map<string, string>();

/** The conversations that began with the same record: copies, parents and forks of each other. */
export function relativesOf(home: string, ownSessionId: string): Conversation[] {
  return recordFiles(home).flatMap((file) => {
    const id = ownSessionIds.get(file) ?? readJson<Conversation>(file)?.ownSessionId;
    if (id !== undefined) ownSessionIds.set(file, id);
    return id === ownSessionId ? (upgraded(readJson(file)) ?? []) : [];
  });
}

/** Another agent is taking the session on, so the next prompt in each older conversation should wait for the news. */
export function expectReturns(home: string, sessionId: string): void {
  for (const conversation of conversationsOf(home, sessionId)) {
    updateConversation(home, conversation, { leftAtMs: Date.now(), newsAtMs: Date.now() });
  }
}

export function isWorking({ midTurn, finished, seenAtMs }: Conversation): boolean {
  return midTurn === true && !finished && Date.now() - seenAtMs < MID_TURN_PATIENCE_MS;
}

/** A record says what must stay out of the store, so it is kept for as long as its transcript. Gives those removed. */
export function forgetOldConversations(home: string): Conversation[] {
  return recordFiles(home).flatMap((file) => {
    const conversation = ageMs(file) > KEPT_FOR_MS ? upgraded(readJson(file)) : null;
    if (conversation === null || existsSync(conversation.transcript ?? "")) return [];
    rmSync(file, { force: true });
    return [conversation];
  });
}

function recordFiles(home: string): string[] {
  upgradeHome(home);
  return filesIn(captureFolder(home, "conversations"));
}

/** Version 1 had a record only for a conversation that was captured, and no `version` in it. */
function upgraded(stored: Omit<Conversation, "version"> | null): Conversation | null {
  if (typeof stored?.conversationId !== "string") return null;
  return { captured: !("version" in stored), ...stored, version: VERSION };
}

const upgradedHomes = new Set<string>();

function upgradeHome(home: string): void {
  if (upgradedHomes.has(home)) return;
  upgradedHomes.add(home);
  takeVersion1Bookmarks(home, (conversation, changes) => updateConversation(home, conversation, changes));
}
