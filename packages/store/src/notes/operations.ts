import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import type { Fact } from "@agent-continuity/core/events/event";
import { twinId } from "@agent-continuity/core/ids";
import { LIMITS } from "@agent-continuity/core/limits";
import { oneLine } from "@agent-continuity/core/text/cut";
import type { Output, Request } from "@agent-continuity/core/wire/contract";
import type { NoteView } from "@agent-continuity/core/wire/notes";
import { assertReachesProject, type Caller, notFound } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { commit, writeSession } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import { randomId } from "../random.ts";
import type { Db } from "../schema.ts";
import { claimSessionId } from "../sessions/create.ts";
import type { Store } from "../store.ts";
import { offersFor } from "./offers.ts";
import { readNotes, viewNote } from "./read.ts";

type NoteOperation = "listNotes" | "addNote" | "updateNote" | "forgetNote" | "listOfferedRules" | "declineOfferedRule";

export const noteOperations: Handlers<NoteOperation> = {
  listNotes: async ({ db }, caller, { project }) => ({ project, notes: await readNotes(db, caller, project) }),
  addNote,
  updateNote,
  forgetNote,

  listOfferedRules: async (store, caller, { project }) => ({
    project,
    offers: await offersFor(store, caller, project),
  }),

  async declineOfferedRule(store, caller, { project, offer_id }) {
    assertReachesProject(caller, project);
    const place = { session_id: randomId("sess"), project, isPrivate: true };
    await startNote(store, caller, place, { type: "note.declined", offer_id });
    return { id: offer_id };
  },
};

async function addNote(store: Store, caller: Caller, request: Request<"addNote">): Promise<Output<"addNote">> {
  const { note_id = randomId("note"), project, text, by } = request;
  assertReachesProject(caller, project);
  if (request.private && !by) throw new ContinuityError("invalid_input", "Only an agent's proposal can be private.");
  const notes = await readNotes(store.db, caller, project);
  const same = notes.find((note) => note.id === note_id || wordsOf(note.text) === wordsOf(text));
  if (same) {
    const note = same.proposed && !by ? await updateNote(store, caller, { note_id: same.id }) : same;
    return { ...note, created: same.id === note_id };
  }
  assertRoom(notes, caller, by);
  const place = { session_id: twinId("sess", note_id), project, isPrivate: request.private };
  const writer = await startNote(store, caller, place, { type: "note.written", text, by });
  return { ...noteOf(writer), created: true };
}

function wordsOf(text: string): string {
  return oneLine(text)
    .replace(/[.!。]$/, "")
    .toLowerCase();
}

/** An agent in a loop must not bury what people wrote. */
function assertRoom(notes: NoteView[], { user }: Caller, by: "agent" | undefined): void {
  const waiting = notes.filter(({ proposed, author }) => proposed && author === user);
  if (by && waiting.length >= LIMITS.proposedNotes) {
    throw new ContinuityError("limit_exceeded", `${waiting.length} proposed notes already wait for ${user}.`, {
      hint: "The user can confirm or forget them: agent-continuity notes",
    });
  }
  if (notes.length >= LIMITS.projectNotes) {
    throw new ContinuityError("limit_exceeded", `A project keeps at most ${LIMITS.projectNotes} notes.`, {
      hint: "Forget those that no longer hold: agent-continuity forget ID",
    });
  }
}

async function updateNote(store: Store, caller: Caller, request: Request<"updateNote">): Promise<NoteView> {
  const { note_id, text, by } = request;
  if (by && text === undefined) {
    throw new ContinuityError("denied", "Only a person can confirm a note.", {
      hint: `The user can, in their own terminal: agent-continuity remember --confirm ${note_id}`,
    });
  }
  const note = await changeNote(store, caller, request, async (writer, before) => {
    if (writer.session.status !== "active") throw noSuchNote(note_id);
    const main = await writer.mainBranch();
    if (text !== undefined && text !== before.text) {
      if (by || !before.private) writer.append(main, { type: "note.written", text, by });
    } else if (!by) {
      if (before.proposed) writer.append(main, { type: "note.confirmed" });
      if (before.private) writer.append(main, { type: "session.visibility_changed", visibility: "project" });
    }
  });
  if (!note.private || by || text === undefined) return note;

  // The log of a note that is shared shows its earlier words, which may be the very ones that were taken out.
  const shared = await addNote(store, caller, { project: note.project, text, private: false });
  if (shared.id !== note_id) await forgetNote(store, caller, request);
  return shared;
}

function forgetNote(store: Store, caller: Caller, request: Request<"forgetNote">): Promise<NoteView> {
  return changeNote(store, caller, request, async (writer) => {
    if (writer.session.status !== "active") return;
    writer.append(await writer.mainBranch(), { type: "session.status_changed", status: "archived" });
  });
}

function startNote(
  store: Store,
  caller: Caller,
  { session_id, project, isPrivate }: { session_id: string; project: string; isPrivate: boolean },
  fact: Fact<"note.written" | "note.declined">,
): Promise<SessionWriter> {
  const lock = (db: Db) => claimSessionId(db, caller, session_id, false);
  return commit(store, caller, session_id, lock, async (writer) => {
    if (await writer.earlierAttempt(session_id, "session.created")) return writer;
    const visibility = isPrivate ? "private" : "project";
    writer.startSession({ type: "session.created", kind: "note", title: "A note", project, visibility }, undefined);
    writer.append(await writer.mainBranch(), fact);
    return writer;
  });
}

async function changeNote(
  store: Store,
  caller: Caller,
  { note_id, by }: Request<"forgetNote">,
  change: (writer: SessionWriter, note: NoteView) => Promise<void>,
): Promise<NoteView> {
  try {
    return await writeSession(store, caller, twinId("sess", note_id), async (writer) => {
      const note = noteOf(writer);
      if (by && !(note.proposed && note.author === caller.user)) {
        throw new ContinuityError("denied", "An agent may change only what its own user's agents proposed.", {
          hint: "The user can change any note, in their own terminal.",
        });
      }
      await change(writer, note);
      return noteOf(writer);
    });
  } catch (error) {
    throw isContinuityError(error, "not_found") ? noSuchNote(note_id) : error;
  }
}

function noteOf({ session }: SessionWriter): NoteView {
  if (!session.note) throw noSuchNote(twinId("note", session.session_id));
  return viewNote(session, session.note);
}

function noSuchNote(noteId: string): ContinuityError {
  return notFound(`Note ${noteId}`, "See them with: agent-continuity notes");
}
