import { ERASED_MARK } from "@agent-continuity/core/erasure/fingerprint";
import { twinId } from "@agent-continuity/core/ids";
import type { Note } from "@agent-continuity/core/session/note";
import type { Session } from "@agent-continuity/core/session/session";
import type { NoteView } from "@agent-continuity/core/wire/notes";
import { type Caller, visibleTo } from "../access/caller.ts";
import type { Db } from "../schema.ts";
import { SESSION_COLUMNS, toSession } from "../sessions/rows.ts";

/** The notes that are in use, oldest first. */
export async function readNotes(db: Db, caller: Caller, project: string): Promise<NoteView[]> {
  const rows = await noteSessions(db, caller, project)
    .where("status", "=", "active")
    .where("sealed", "=", false)
    .execute();
  return rows
    .map(toSession)
    .flatMap((session) => (session.note && session.note.text !== ERASED_MARK ? viewNote(session, session.note) : []))
    .sort((one, other) => one.created_at.localeCompare(other.created_at) || one.id.localeCompare(other.id));
}

/** Forgotten notes and declined offers too. */
export async function readNoteSessions(db: Db, caller: Caller, project: string): Promise<Session[]> {
  return (await noteSessions(db, caller, project).execute()).map(toSession);
}

export function viewNote({ session_id, project, visibility, created_at }: Session, note: Note): NoteView {
  return { id: twinId("note", session_id), project, ...note, private: visibility === "private", created_at };
}

function noteSessions(db: Db, caller: Caller, project: string) {
  return db
    .selectFrom("sessions")
    .select(SESSION_COLUMNS)
    .where("kind", "=", "note")
    .where("project", "=", project)
    .where(visibleTo(caller));
}
