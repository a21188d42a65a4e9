// A hook's note says that a conversation has moved. It holds no text: the transcript is the source.
import path from "node:path";
import type { HookCall } from "@agent-continuity/agents/hook-payload";
import { fingerprint } from "@agent-continuity/home/fingerprint";
import { filesIn, writeJson } from "../../files.ts";
import { captureFolder } from "../../layout.ts";

/** What chooses the store, apart from a conversation's own folder and record. */
export interface StoreChoice {
  home: string;
  server?: string | undefined;
  local?: boolean | undefined;
}

/** The notes that are meant for one choice of store, and the one process that catches up on them. */
export interface Inbox extends StoreChoice {
  folder: string;
}

export interface Note extends Omit<HookCall, "contextEvent"> {
  agent: string;
  atMs: number;
  /** The transcript's, which tells whether anything is lost should it vanish. */
  stamp?: string | null;
}

/** Named so by version 0.1, whose notes may still wait there. */
const INBOXES = "lanes";

export function inboxOf({ home, server, local }: StoreChoice, env: NodeJS.ProcessEnv = process.env): Inbox {
  const store = local ? "local" : server || env.AGENT_CONTINUITY_URL;
  const name = fingerprint(`${store ?? ""} ${env.AGENT_CONTINUITY_DATABASE_URL ?? ""}`);
  return { home, server, local, folder: captureFolder(home, INBOXES, name) };
}

/** The note stays until what it points to has been recorded. */
export function leaveNote(inbox: Inbox, note: Note): void {
  writeJson(path.join(inbox.folder, "notes", `${note.atMs}-${process.pid}.json`), note);
}

/** Oldest first. */
export function noteFiles(inboxFolder: string): string[] {
  return filesIn(path.join(inboxFolder, "notes"));
}

export function allNoteFiles(home: string): string[] {
  return filesIn(captureFolder(home, INBOXES)).flatMap(noteFiles);
}
