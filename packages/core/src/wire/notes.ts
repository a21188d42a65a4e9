import * as z from "zod";
import { id, name, timestamp } from "../events/fields.ts";
import { LIMITS } from "../limits.ts";
import type { OperationSchema } from "./operation.ts";

const noteView = z.object({
  id: id("note"),
  project: z.string(),
  text: z.string(),
  /** Who last wrote or confirmed it. For a proposal, the person whose agent made it. */
  author: z.string(),
  /** An agent wrote it, and no person has confirmed it yet. */
  proposed: z.boolean(),
  /** A proposal from a private session. Only its author sees it, and no agent is told of it. */
  private: z.boolean(),
  created_at: timestamp,
});

/** A rule that the caller has given in several tasks. It becomes a note only through `addNote`. */
const offeredRule = z.object({ id: id("offer"), text: z.string(), session_ids: z.array(id("sess")) });

export type NoteView = z.infer<typeof noteView>;
export type OfferedRule = z.infer<typeof offeredRule>;

const text = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(LIMITS.noteChars, `must have at most ${LIMITS.noteChars} characters: make several short notes`);
/** Set when an agent asks. Its note is a proposal, and it may change no note but its own user's proposals. */
const by = z.literal("agent").optional();
const inProject = z.strictObject({ project: name });
const ofNote = z.strictObject({ note_id: id("note"), by });

export const noteOperations = {
  listNotes: {
    summary: "List a project's notes, oldest first",
    role: "reader",
    input: inProject,
    output: z.object({ project: z.string(), notes: z.array(noteView) }),
  },
  addNote: {
    summary: "Add a note to a project, or return the one that says the same, which a person thereby confirms",
    role: "writer",
    input: inProject.extend({ note_id: id("note").optional(), text, by, private: z.boolean().default(false) }),
    output: noteView.extend({ created: z.boolean() }),
  },
  updateNote: {
    summary: "Confirm a note, and with `text` reword it. A private proposal is then shared",
    role: "writer",
    input: ofNote.extend({ text: text.optional() }),
    output: noteView,
  },
  forgetNote: {
    summary: "Take a note out of use. Its events stay in the log",
    role: "writer",
    input: ofNote,
    output: noteView,
  },
  listOfferedRules: {
    summary: "List the rules that the caller has given in several of a project's tasks, and that no note covers",
    role: "reader",
    input: inProject,
    output: z.object({ project: z.string(), offers: z.array(offeredRule) }),
  },
  declineOfferedRule: {
    summary: "Stop offering a rule to the caller",
    role: "writer",
    input: inProject.extend({ offer_id: id("offer") }),
    output: z.object({ id: id("offer") }),
  },
} satisfies Record<string, OperationSchema>;
