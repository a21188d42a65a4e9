// What the project as a whole knows, across its tasks.
import { projectAt } from "@agent-continuity/client/project";
import { notesFor } from "@agent-continuity/core/notes/choose";
import { noteLine } from "@agent-continuity/core/packet/lines";
import { markAsOurs } from "@agent-continuity/core/packet/marker";
import * as z from "zod";
import { notesIn } from "../commands/notes/in-view.ts";
import { propose } from "../commands/notes/places.ts";
import { parseWhen } from "../frame/when.ts";
import { activityIn } from "../history/activity.ts";
import { activityText } from "../history/activity-text.ts";
import { projectMeant } from "../project-filter.ts";
import { storesInView } from "../stores-in-view.ts";
import { blame } from "./blame-tool.ts";
import { defineTool, type RegisterTool } from "./define-tool.ts";
import { project, since, user } from "./fields.ts";

const LISTED_SESSIONS = 30;

const notes = defineTool({
  name: "notes",
  description:
    "Get this project's lasting notes: rules and facts that hold in every task. The most relevant come first.",
  input: z.object({
    files: z.array(z.string()).optional().describe("The files that you are about to work on"),
    limit: z.number().int().min(1).default(40),
  }),
  async run({ files = [], limit }, context) {
    const found = await notesIn(await storesInView(context, "agent"), projectAt(context.home, context.cwd));
    const lines = notesFor(found, files).map(noteLine);
    if (lines.length === 0) return "This project has no notes.";
    const rest = lines.length > limit ? [`${lines.length - limit} more: raise \`limit\` to see them.`] : [];
    return markAsOurs([...lines.slice(0, limit), ...rest].join("\n"));
  },
});

const remember = defineTool({
  name: "remember",
  description:
    "Propose a lasting note for this project: a rule or a hard-won fact that later tasks will need, in a sentence or " +
    "two that name the files it is about. It is marked as yours until a person confirms it. Never record a secret.",
  writes: true,
  input: z.object({ text: z.string() }),
  async run({ text }, context) {
    const { id, proposed } = await propose(context, text);
    const next = proposed
      ? `Tell the user that they can confirm it: agent-continuity remember --confirm ${id}`
      : undefined;
    return JSON.stringify({ id, proposed, next });
  },
});

const activity = defineTool({
  name: "activity",
  description:
    "Get who worked on what in this project, with which agent, how it ended and what waits for whom. " +
    "By default it covers the time since yesterday.",
  input: z.object({ since, user, project }),
  async run(wanted, context) {
    const report = await activityIn(await storesInView(context, "agent"), {
      since: parseWhen(wanted.since || "yesterday", "since"),
      user: wanted.user,
      project: wanted.project
        ? await projectMeant(wanted.project, context, "agent")
        : projectAt(context.home, context.cwd),
      limit: LISTED_SESSIONS,
    });
    return activityText(report);
  },
});

export const projectTools: readonly RegisterTool[] = [notes, remember, blame, activity];
