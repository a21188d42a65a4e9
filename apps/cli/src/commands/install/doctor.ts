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
