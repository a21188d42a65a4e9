import { projectAt } from "@agent-continuity/client/project";
import { EMBEDDED } from "@agent-continuity/client/target";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { NoteView } from "@agent-continuity/core/wire/notes";
import { type Command, defineCommand } from "../../command.ts";
import type { Context } from "../../context.ts";
import { option, optionalArgument, repeated } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { shortId } from "../../views/session.ts";
import { oneLine } from "../../views/table.ts";
import { writerOf } from "../../writer.ts";
import { findNote, findOffer, type InStore, isOfferId } from "./in-view.ts";
import { propose, storeForNote } from "./places.ts";

type Remembered = InStore<NoteView> & { created: boolean };

export const command: Command = defineCommand({
  summary: "Add a lasting note to a project, for every later conversation and packet in it",
  details:
    "Name the files or folders that a note is about, and it comes first in tasks that touch them. An agent's note is only a proposal.",
  forPeople: true,
  parameters: {
    words: optionalArgument(repeated("TEXT", "What to remember")),
    confirm: option(
      "ID",
      "Confirm an agent's proposal, or accept a rule that `notes` offers. With TEXT, reword it or any note",
    ),
    project: projectOption("The project; by default this repository's"),
  },
  examples: [
    'agent-continuity remember "Prices in src/cart/ are integer cents"',
    "agent-continuity remember --confirm note_4f2a",
  ],
  async run({ words, confirm, project }, context) {
    const text = words.length > 0 ? words.join(" ") : undefined;
    const note = await (confirm === undefined ? add(text, project, context) : accept(confirm, text, project, context));
    return { data: note, text: () => sentenceOf(note, context) };
  },
});

async function add(text: string | undefined, project: string | undefined, context: Context): Promise<Remembered> {
  if (text === undefined) {
    throw new ContinuityError("invalid_input", "The note's text is missing.", {
      hint: 'For example: agent-continuity remember "Run the tests with npm test"',
    });
  }
  if ((await writerOf(context)).by) return propose(context, text, project);
  const client = await storeForNote(context, project !== undefined);
  const note = await client.addNote({ text, project: project ?? projectAt(context.home, context.cwd) });
  return { ...note, store: client.store.address };
}

async function accept(
  typed: string,
  text: string | undefined,
  project: string | undefined,
  context: Context,
): Promise<Remembered> {
  if (isOfferId(typed)) {
    const inProject = project ?? projectAt(context.home, context.cwd);
    const offer = await findOffer(typed, inProject, context);
    const note = await add(text ?? offer.text, project, context);
    // A note in other words, or in the other store, would not stop the offer.
    const isCovered = text === undefined && note.store === offer.client.store.address;
    if (!isCovered) await offer.client.declineOfferedRule({ project: inProject, offer_id: offer.id });
    return note;
  }
  const { id, client } = await findNote(typed, context, project);
  const note = await client.updateNote({ note_id: id, text, ...(await writerOf(context)) });
  return { ...note, store: client.store.address, created: false };
}

function sentenceOf({ id, project, text, proposed, store, created }: Remembered, { client }: Context): string {
  const verb = proposed ? "Proposed" : created ? "Remembered" : "Kept";
  const lines = [`${verb} for ${oneLine(project)}, as ${shortId(id)}: ${oneLine(text)}`];
  if (proposed)
    lines.push(`The user can confirm it in their own terminal: agent-continuity remember --confirm ${shortId(id)}`);
  else if (store !== EMBEDDED) lines.push(`Everyone in that project on ${store} can see it.`);
  else if (client.store.kind === "remote")
    lines.push(`It stays on this machine. To share it: agent-continuity push ${shortId(id)}`);
  return lines.join("\n");
}
