import { type Command, defineCommand } from "../../command.ts";
import { anyBranchOption, sessionArgument } from "../../id-parameters.ts";
import { shortId } from "../../views/session.ts";
import { table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

export const command: Command = defineCommand({
  summary: "List a session's runs, oldest first",
  parameters: { session: sessionArgument, branch: anyBranchOption },
  examples: ["agent-continuity run-list sess_4f2a --format text"],
  async run({ session }, { client }) {
    const data = await client.listRuns({ session_id: session });
    const rows = data.runs.map((run) => [
      shortId(run.run_id),
      run.agent,
      run.user,
      run.status,
      run.stop_reason,
      relativeTime(run.started_at),
    ]);
    return { data, text: () => table(["RUN", "AGENT", "USER", "STATUS", "STOPPED BY", "BEGUN"], rows, "No runs.") };
  },
});
