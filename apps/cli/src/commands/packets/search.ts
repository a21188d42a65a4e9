import type { Output } from "@agent-continuity/core/wire/contract";
import type { SearchHit } from "@agent-continuity/core/wire/search";
import { type Command, defineCommand } from "../../command.ts";
import { argument, choice, integer, option, repeated } from "../../parameters.ts";
import { projectFilter } from "../../project-filter.ts";
import { searchIn, storesInView } from "../../stores-in-view.ts";
import { shortId } from "../../views/session.ts";
import { bold, dim } from "../../views/style.ts";
import { clip, oneLine } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";
import { whenOption } from "../../when-parameter.ts";

export const command: Command = defineCommand({
  summary: "Search all the sessions that you may read",
  parameters: {
    query: argument(repeated("QUERY", "What to look for")),
    project: projectFilter("Only in this project: a name or a clone URL"),
    since: whenOption("Only what happened since then"),
    user: option("U", "Only in this user's conversations"),
    agent: option("A", "Only in conversations with this agent"),
    kind: choice("KIND", "Only events of this kind", ["request", "decision", "edit", "failure"]),
    limit: integer("N", "At most this many hits, up to 100; by default 20"),
  },
  examples: [
    'agent-continuity search "connection pool" --format text',
    "agent-continuity search redis --kind decision --since 2w",
  ],
  async run({ query, ...filters }, context) {
    const data = await searchIn(await storesInView(context), { ...filters, query: query.join(" ") });
    return { data, text: () => describe(data) };
  },
});

function describe({ hits, unindexed_events }: Output<"search">): string {
  const [best] = hits;
  const parts = [
    hits.map(hitView).join("\n\n") || "Nothing found.",
    best &&
      `To read the first: agent-continuity expand ${shortId(best.session_id)} --branch ${shortId(best.branch_id)} --at ${best.position}`,
    unindexed_events > 0 && `${unindexed_events} recent events are not indexed yet, and were not searched.`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function hitView({ session_id, position, title, project, author, at, text }: SearchHit): string {
  const origin = dim([clip(author), clip(project), relativeTime(at)].join(", "));
  return `${shortId(session_id)}  #${position}  ${bold(clip(title))}  ${origin}\n  ${oneLine(text)}`;
}
