import { type Diagnosis, diagnose } from "@agent-continuity/capture/setup/doctor/doctor";
import { type Command, defineCommand } from "../../command.ts";
import { bold } from "../../views/style.ts";
import { columns, oneLine, table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

export const command: Command = defineCommand({
  summary: "Check the agents, capture, the spool and the server, and say how to fix each problem",
  details: "It exits with 0 whatever it finds: scripts read `healthy`.",
  forPeople: true,
  parameters: {},
  resultFields: {
    "agents[].installed": "The agent is on this machine",
    "agents[].hooks, mcp, skill": "Our parts are in this repository's settings or in the global ones",
    "agents[].trusted": "The agent's own settings record your answers to its prompts",
    "agents[].opted_in, capturing":
      "You opted in here; it is also set up, not paused, and trusted or seen within the hour",
    "agents[].last_seen_at": "When it was last captured in this repository",
    "not_understood[]": "Transcripts with `damaged` records, with `collisions` of ids, or with `unknown` ones by kind",
    capture:
      "Whether it is paused, what waits to be caught up, `lost_transcripts`, and the last failure that a hook swallowed",
    audience:
      "The `store` and `project` of a conversation begun here now, whom it is `visible_to`, and `to_change` that",
    spool: "What waits for a store, and what was set aside",
    server: "Which store this folder uses, whether it answers, and as whom",
  },
  examples: ["agent-continuity doctor --format text"],
  async run(_values, context) {
    const diagnosis = await diagnose(context, () => context.client);
    return { data: diagnosis, text: () => view(diagnosis) };
  },
});

function view({ project, audience, agents, server, spool, capture, problems }: Diagnosis): string {
  const overview = columns([
    ["Project", oneLine(project ?? "unknown")],
    ["Store", oneLine(`${server.address ?? "unknown"}: ${server.reachable ? "answers" : "does not answer"}`)],
    ["Spool", `${spool.pending} pending, ${spool.set_aside} set aside`],
    ["Capture", capture.paused ? "paused" : `${capture.pending_notes} pending`],
  ]);
  const rows = agents.map((status) => [
    status.agent,
    ...[status.installed, status.hooks, status.mcp, status.skill, status.trusted, status.capturing].map(yesOrNo),
    status.last_seen_at && relativeTime(status.last_seen_at),
  ]);
  const headings = ["AGENT", "INSTALLED", "HOOKS", "MCP", "SKILL", "TRUSTED", "CAPTURING", "LAST SEEN"];
  const advice = problems.map(({ message, fix }) => `${bold(oneLine(message))}\n  ${oneLine(fix)}`);
  const reach = audience ? [`${oneLine(audience.summary)}\n${oneLine(audience.to_change)}`] : [];
  return [overview, ...reach, table(headings, rows), advice.join("\n") || "No problems."].join("\n\n");
}

function yesOrNo(answer: boolean | null): string | null {
  if (answer === null) return null;
  return answer ? "yes" : "no";
}
