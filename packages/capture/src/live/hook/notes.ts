// A hook's note says that a conversation has moved. It holds no text: the transcript is the source.
import path from "node:path";
import type { HookCall } from "@agent-continuity/agents/hook-payload";
import { filesIn, writeJson } from "./files.ts";
import type { Lane } from "./layout.ts";

export interface Note extends Omit<HookCall, "contextEvent"> {
  agent: string;
  atMs: number;
}

export function notesFolder(laneFolder: string): string {
  return path.join(laneFolder, "notes");
}

/** The note stays until what it points to has been recorded. */
export function leaveNote(lane: Lane, note: Note): void {
  writeJson(path.join(notesFolder(lane.folder), `${note.atMs}-${process.pid}.json`), note);
}

/** Oldest first. */
export function noteFiles(laneFolder: string): string[] {
  return filesIn(notesFolder(laneFolder));
}
