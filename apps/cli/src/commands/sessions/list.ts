import type { Client } from "@agent-continuity/client/client";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import { type Command, defineCommand } from "../../command.ts";
import { choice, flag, integer, option } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { sessionTable } from "../../views/session.ts";

const DEFAULT_LIMIT = 50;
const LARGEST_PAGE = 1000;

export const command: Command = defineCommand({
  summary: "List sessions, the most recently active first",
  parameters: {
    status: choice("S", "Only those with this status", ["active", "completed", "archived"]),
    project: projectOption("Only those of this project: a name or a clone URL"),
    user: option("U", "Only those that this user owns"),
    forMe: flag("Only those that wait for you to take up a handoff"),
    all: flag("Every one, archived and moved sessions too"),
    limit: integer("N", "At most this many; by default 50, unless --all is given"),
    after: option("NEXT", "Go on from the `next` of the page before"),
  },
  examples: ["agent-continuity list --format text", "agent-continuity list --for-me"],
  async run({ forMe, limit, ...filters }, { client }) {
    const wanted = limit ?? (filters.all ? Infinity : DEFAULT_LIMIT);
    const data = await listUpTo(wanted, client, { ...filters, for_me: forMe });
    const more = data.next === null ? "" : `\n\nThere are more: add --after ${data.next}`;
    return { data, text: () => sessionTable(data.sessions) + more };
  },
});

async function listUpTo(
  wanted: number,
  client: Client,
  filters: Input<"listSessions">,
): Promise<Output<"listSessions">> {
  const page = await client.listSessions({ ...filters, limit: Math.min(wanted, LARGEST_PAGE) });
  const left = wanted - page.sessions.length;
  if (page.next === null || left === 0) return page;
  const rest = await listUpTo(left, client, { ...filters, after: page.next });
  return { sessions: [...page.sessions, ...rest.sessions], next: rest.next };
}
