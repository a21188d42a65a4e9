import { rmSync } from "node:fs";
import type { Moment } from "@agent-continuity/agents/hook-payload";
import type { Note } from "../hook/inbox.ts";

export interface FiledNote extends Note {
  file: string;
}

/** One conversation's notes that are not dealt with. Only the latest of each moment matters, so it never grows. */
export class NotePile {
  readonly #notes = new Map<Moment, FiledNote>();

  get isEmpty(): boolean {
    return this.#notes.size === 0;
  }

  add(note: FiledNote): void {
    // A new prompt makes the ends of earlier turns history, which the transcript tells.
    const outdated: Moment[] = note.moment === "prompted" ? ["prompted", "turn_ended", "closed"] : [note.moment];
    const ending = note.moment === "turn_ended" ? (note.ending ?? this.#notes.get("turn_ended")?.ending) : undefined;
    this.remove(this.of(...outdated));
    this.#notes.set(note.moment, { ...note, ending });
  }

  /** Oldest first. Without moments, all of them. */
  of(...moments: Moment[]): FiledNote[] {
    return [...this.#notes.values()].filter(({ moment }) => moments.length === 0 || moments.includes(moment));
  }

  remove(notes: FiledNote[]): void {
    for (const note of notes) {
      if (this.#notes.get(note.moment) === note) this.#notes.delete(note.moment);
      rmSync(note.file, { force: true });
    }
  }
}
