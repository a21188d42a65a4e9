// Where the last import of a transcript stopped. A bookmark only saves time: the store decides what is new.
import { rmSync } from "node:fs";
import path from "node:path";
import { pathsIn } from "@agent-continuity/agents/transcript/folders";
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import type { ReaderPlace } from "@agent-continuity/agents/transcript/reader";
import type { Client } from "@agent-continuity/client/client";
import { privateFolder } from "@agent-continuity/home/paths";
import { readChecked, writeChecked } from "./checked-file.ts";
import { digestOf } from "./identity.ts";
import type { RunEnding } from "./imported.ts";
import type { RecorderState } from "./recorder.ts";

export interface Bookmark {
  file: string;
  agent: string;
  conversation_id: string | null;
  session_id: string;
  imported_at: string;
  /** Over the whole file: the records that were not understood by kind, and the damaged ones. */
  unknown: Record<string, number>;
  damaged: number;
  ending: RunEnding | null;
  turns?: { fromMs: number; toMs: number }[];
  recorder: RecorderState;
  place: ReaderPlace | undefined;
}

export function readBookmark(client: Client, ref: TranscriptRef): Bookmark | undefined {
  return readChecked(path.join(client.home, "bookmarks", fileName(client, ref)));
}

export function saveBookmark(client: Client, ref: TranscriptRef, bookmark: Bookmark): void {
  // A reader's state can hold the command of a call that is still open.
  const place = bookmark.place && { ...bookmark.place, state: client.redactor().value(bookmark.place.state) };
  writeChecked(path.join(privateFolder(client.home, "bookmarks"), fileName(client, ref)), { ...bookmark, place });
}

/** Those of every store. */
export function listBookmarks(home: string): Bookmark[] {
  return bookmarkFiles(home).flatMap((file) => readChecked<Bookmark>(file) ?? []);
}

/** After an erasure, since a bookmark can hold a little of a session's text. */
export function forgetBookmarks(home: string, sessionId: string): void {
  for (const file of bookmarkFiles(home)) {
    const bookmark = readChecked<Bookmark>(file);
    // A damaged one may be of this session too.
    if (bookmark === undefined || bookmark.session_id === sessionId) rmSync(file, { force: true });
  }
}

function bookmarkFiles(home: string): string[] {
  return pathsIn(path.join(home, "bookmarks"), /^\w+$/);
}

function fileName({ store }: Client, { file, conversationId }: TranscriptRef): string {
  return digestOf(store.address, file, conversationId).slice(0, 32);
}
