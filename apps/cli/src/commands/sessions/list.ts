import { type Command, defineCommand } from "../../command.ts";
import { choice, flag, integer, option } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { sessionTable } from "../../views/session.ts";

export const command: Command = defineCommand({
  summary: "List sessions, the most recently active first",
  parameters: {
    status: choice("S", "Only those with this status", ["active", "completed", "archived"]),
    project: projectOption("Only those of this project: a name or a clone URL"),
    user: option("U", "Only those that this user owns"),
    forMe: flag("Only those that wait for you to take up a handoff"),
    all: flag("Archived and moved sessions too"),
    limit: integer("N", "At most this many, up to 1000; by default 50"),
    after: option("NEXT", "Go on from the `next` of the page before"),
  },
  examples: ["agent-continuity list --format text", "agent-continuity list --for-me"],
  async run({ forMe, ...filters }, { client }) {
    const data = await client.listSessions({ ...filters, for_me: forMe });
    const more = data.next === null ? "" : `\n\nThere are more: add --after ${data.next}`;
    return { data, text: () => sessionTable(data.sessions) + more };
  },
});
