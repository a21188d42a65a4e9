import { type Command, defineCommand } from "../../command.ts";
import { choice, flag, integer, option } from "../../parameters.ts";
import { projectFilter } from "../../project-filter.ts";
import { listSessions, storesInView } from "../../stores-in-view.ts";
import { limitLines, sessionTable, shortId } from "../../views/session.ts";
import { whenOption } from "../../when-parameter.ts";

const DEFAULT_LIMIT = 50;
const MAX_LIMIT_LINES = 5;

export const command: Command = defineCommand({
  summary: "List sessions, the most recently active first",
  parameters: {
    status: choice("S", "Only those with this status", ["active", "completed", "archived"]),
    project: projectFilter("Only those of this project: a name or a clone URL"),
    user: option("U", "Only those that this user owns"),
    agent: option("A", "Only those that this agent has worked on"),
    since: whenOption("Only those active since then"),
    open: flag("Only open tasks: active ones that are more than a question which changed nothing"),
    forMe: flag("Only those that wait for you to take up a handoff"),
    all: flag("Every one, archived and moved sessions too"),
    limit: integer("N", "At most this many; by default 50, unless --all is given"),
    after: option("NEXT", "Go on from the `next` of the page before"),
  },
  examples: ["agent-continuity list --format text", "agent-continuity list --for-me"],
  async run({ forMe, limit, ...filters }, context) {
    const data = await listSessions(await storesInView(context), limit ?? (filters.all ? Infinity : DEFAULT_LIMIT), {
      ...filters,
      for_me: forMe,
    });
    const kept = data.sessions.filter(({ store }) => store !== context.client.store.address);
    const remarks = [
      limitLines(data.sessions).slice(0, MAX_LIMIT_LINES).join("\n"),
      kept.length > 0 &&
        `Only on this machine, until \`push\` or \`handoff\`: ${kept.map(({ session_id }) => shortId(session_id)).join(", ")}`,
      data.next !== null && `There are more: add --after ${data.next}`,
    ];
    return { data, text: () => [sessionTable(data.sessions), ...remarks].filter(Boolean).join("\n\n") };
  },
});
