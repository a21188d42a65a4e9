import { projectAt } from "@agent-continuity/client/project";
import { type Command, defineCommand } from "../../command.ts";
import { argument, option } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { shortId } from "../../views/session.ts";
import { oneLine } from "../../views/table.ts";
import { writerOf } from "../../writer.ts";
import { findNote, findOffer, isOfferId } from "./in-view.ts";

export const command: Command = defineCommand({
  summary: "Take a project's note out of use, or decline a rule that `notes` offers",
  details: "The note's text stays in the log, and `reopen ID` brings it back. `delete ID --apply` removes it for good.",
  forPeople: true,
  parameters: {
    id: argument(option("ID", "An id from `notes`, or the start of one")),
    project: projectOption("The project that it is in; for an offer, by default this repository's"),
  },
  examples: ["agent-continuity forget note_4f2a"],
  async run({ id: typed, project: named }, context) {
    if (isOfferId(typed)) {
      const project = named ?? projectAt(context.home, context.cwd);
      const { id, text, client } = await findOffer(typed, project, context);
      await client.declineOfferedRule({ project, offer_id: id });
      return { data: { id, project, text, forgotten: true }, text: () => `No longer offered: ${oneLine(text)}` };
    }
    const { id, client } = await findNote(typed, context, named);
    const note = await client.forgetNote({ note_id: id, ...(await writerOf(context)) });
    return {
      data: { ...note, forgotten: true },
      text: () => `Forgot: ${oneLine(note.text)}\nTo undo this: agent-continuity reopen ${shortId(id)}`,
    };
  },
});
