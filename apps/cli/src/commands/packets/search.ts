import type { Output } from "@agent-continuity/core/wire/contract";
import { type Command, defineCommand } from "../../command.ts";
import { argument, integer, repeated } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { shortId } from "../../views/session.ts";
import { clip, table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

export const command: Command = defineCommand({
  summary: "Search all the sessions that you may read",
  parameters: {
    query: argument(repeated("QUERY", "What to look for")),
    project: projectOption("Only in this project: a name or a clone URL"),
    limit: integer("N", "At most this many hits, up to 100; by default 20"),
  },
  examples: ['agent-continuity search "connection pool" --format text'],
  async run({ query, project, limit }, { client }) {
    const data = await client.search({ query: query.join(" "), project, limit });
    return { data, text: () => describe(data) };
  },
});

function describe({ hits, unindexed_events }: Output<"search">): string {
  const rows = hits.map((hit) => [
    shortId(hit.session_id),
    hit.position,
    clip(hit.title, 28),
    relativeTime(hit.at),
    clip(hit.text, 80),
  ]);
  const [best] = hits;
  const parts = [
    table(["SESSION", "AT", "TITLE", "WHEN", "TEXT"], rows, "Nothing found."),
    best &&
      `To read the first: agent-continuity expand ${shortId(best.session_id)} --branch ${best.branch_id} --at ${best.position}`,
    unindexed_events > 0 && `${unindexed_events} recent events are not indexed yet, and were not searched.`,
  ];
  return parts.filter(Boolean).join("\n\n");
}
