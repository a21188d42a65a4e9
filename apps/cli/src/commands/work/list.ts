import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { type Command, defineCommand } from "../../command.ts";
import { branchOption, sessionArgument } from "../../id-parameters.ts";
import { integer } from "../../parameters.ts";
import { type Cell, clip, table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

const HEADINGS = ["POSITION", "RECORDED", "BY", "GIT BRANCH", "COMMITS", "FILES", "UNCOMMITTED", "LEFT OUT", "STATE"];

export const command: Command = defineCommand({
  summary: "List a task's recorded work, oldest first",
  forPeople: true,
  parameters: {
    session: sessionArgument,
    branch: branchOption,
    limit: integer("N", "At most this many of the latest (50)"),
  },
  examples: ["agent-continuity work list sess_3f9a --format text"],
  async run({ session: session_id, branch, limit }, { client }) {
    const [{ workspaces }, { workspace: latest }] = await Promise.all([
      client.listWorkspaces({ session_id, branch, limit }),
      client.getWorkspace({ session_id, branch }),
    ]);
    const work = workspaces.map((record) => ({ ...record, latest: record.event_id === latest?.event_id }));
    return { data: { session_id, work }, text: () => table(HEADINGS, work.map(row), "No recorded work.") };
  },
});

function row(work: WorkspaceView & { latest: boolean }): Cell[] {
  const { position, at, author, git_branch, unrecorded } = work;
  const heading = [position, relativeTime(at), author, git_branch];
  if (unrecorded !== undefined) return [...heading, null, null, null, null, clip(`not recorded: ${unrecorded}`, 80)];
  return [
    ...heading,
    work.unpushed_commits,
    work.changed_files.length,
    work.uncommitted_files?.length ?? null,
    work.withheld_files.length,
    (work.latest && "latest") || (work.stale ? "stale" : null),
  ];
}
