import { projectAt } from "@agent-continuity/client/project";
import { EMBEDDED } from "@agent-continuity/client/target";
import { isContinuityError } from "@agent-continuity/core/errors";
import { isNoted } from "@agent-continuity/core/notes/offers";
import type { NoteView, OfferedRule } from "@agent-continuity/core/wire/notes";
import { type Command, defineCommand } from "../../command.ts";
import { projectOption } from "../../project-parameter.ts";
import { storesInView } from "../../stores-in-view.ts";
import { shortId } from "../../views/session.ts";
import { oneLine } from "../../views/table.ts";
import { writerOf } from "../../writer.ts";
import { type InStore, notesIn, offersIn } from "./in-view.ts";
import { notesAsMarkdown } from "./markdown.ts";

export const command: Command = defineCommand({
  summary: "List a project's lasting notes, and the rules that you could make notes of",
  details: "`--format text` is Markdown for an AGENTS.md. What waits for your answer then goes to standard error.",
  forPeople: true,
  parameters: { project: projectOption("The project; by default this repository's") },
  examples: ["agent-continuity notes", "agent-continuity notes --format text >> AGENTS.md"],
  async run({ project: named }, context) {
    const project = named ?? projectAt(context.home, context.cwd);
    // Offers and private proposals may come from private sessions, and what an agent reads joins its own.
    const { by } = await writerOf(context);
    const stores = await storesInView(context);
    const notes = (await notesIn(stores, project)).filter((note) => !(by && note.private));
    const offered = await offersIn(by ? [] : stores, project).catch((error: unknown) => {
      if (!isContinuityError(error)) throw error;
      context.warn(`Your tasks were not searched for repeated rules. ${error.message}`);
      return [];
    });
    // Each store knows only its own notes.
    const noted = notes.map(({ text }) => text);
    const offers = offered.filter(({ text }) => !isNoted(text, noted));
    if (context.globals.format === "json") return { data: { project, notes, offers } };

    // The Markdown may be committed, so what is private stays out of it.
    const shared = notes.filter((note) => !note.private);
    if (shared.length > 0) await context.print(notesAsMarkdown(shared));
    else context.warn(`${oneLine(project)} has no notes yet. Add one with: agent-continuity remember "TEXT"`);
    const remarks = [
      ...(by ? [] : proposalRemarks(notes)),
      ...(stores.length > 1 ? localRemarks(notes) : []),
      ...offerRemarks(offers, named === undefined ? "" : " --project P"),
    ];
    for (const remark of remarks) context.warn(`\n${remark}`);
    return undefined;
  },
});

function proposalRemarks(notes: NoteView[]): string[] {
  if (!notes.some(({ proposed }) => proposed)) return [];
  const hidden = notes.filter((note) => note.private).map(({ id, text }) => `  ${shortId(id)}  ${oneLine(text)}`);
  const heading = hidden.length > 0 ? ["Only you see these proposals, until you confirm them:"] : [];
  const how = "Keep a proposal with `agent-continuity remember --confirm ID`, or drop it with `forget ID`.";
  return [[...heading, ...hidden, how].join("\n")];
}

function localRemarks(notes: InStore<NoteView>[]): string[] {
  const ids = notes.filter(({ store }) => store === EMBEDDED).map(({ id }) => shortId(id));
  return ids.length === 0
    ? []
    : [`Some are on this machine only. To share them: agent-continuity push ${ids.join(" ")}`];
}

function offerRemarks(offers: OfferedRule[], options: string): string[] {
  if (offers.length === 0) return [];
  const lines = offers.map(
    ({ id, text, session_ids }) => `  ${shortId(id)}  ${oneLine(text)} (${session_ids.length} tasks)`,
  );
  const how = `Make one a note with \`agent-continuity remember --confirm ID${options}\`, or decline it with \`forget ID${options}\`.`;
  return [["You have given these rules in several tasks:", ...lines, how].join("\n")];
}
