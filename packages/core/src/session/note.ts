// A project's note is a small session of its own, so all that guards, erases, copies and checks a session covers it.
import { ContinuityError } from "../errors.ts";
import type { EventType, LogEvent } from "../events/event.ts";

export interface Note {
  text: string;
  author: string;
  proposed: boolean;
}

/** Without `note` there is only a person's no to a rule that was offered. */
export interface NoteState {
  note?: Note;
  declined_offer?: string;
}

/** A note takes no runs, branches, leases or handoffs: no list would show them. */
export function assertTakes({ kind }: { kind?: "note" }, type: EventType): void {
  if (kind !== "note" || /^(?:note|session|erasure)\./.test(type)) return;
  throw new ContinuityError("invalid_input", "This id is a note's, and not a task's.", {
    hint: "See the tasks with: agent-continuity list",
  });
}

export function noteChanges({ note }: NoteState, event: LogEvent): NoteState {
  const { author } = event;
  if (event.type === "note.written") return { note: { text: event.text, author, proposed: event.by === "agent" } };
  if (event.type === "note.declined") return { declined_offer: event.offer_id };
  if (note && event.type === "note.confirmed") return { note: { ...note, author, proposed: false } };
  // The name that another store gave its author proves nothing here.
  return note && event.type === "session.moved" ? { note: { ...note, author } } : {};
}
