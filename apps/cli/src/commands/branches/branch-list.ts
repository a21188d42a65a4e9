import type { Output } from "@agent-continuity/core/wire/contract";
import { type Command, defineCommand } from "../../command.ts";
import { anyBranchOption, sessionArgument } from "../../id-parameters.ts";
import { leaseLine, shortId } from "../../views/session.ts";
import { clip, table } from "../../views/table.ts";
import { relativeTime } from "../../views/time.ts";

export const command: Command = defineCommand({
  summary: "List a session's branches, with their heads and leases",
  parameters: { session: sessionArgument, branch: anyBranchOption },
  examples: ["agent-continuity branch-list sess_4f2a --format text"],
  async run({ session }, { client }) {
    const data = await client.listBranches({ session_id: session });
    return { data, text: () => describe(data) };
  },
});

function describe({ branches, current_branch_id }: Output<"listBranches">): string {
  const names = new Map(branches.map(({ branch_id, name }) => [branch_id, clip(name)]));
  const rows = branches.map((branch) => [
    branch.branch_id === current_branch_id ? "*" : "",
    names.get(branch.branch_id),
    shortId(branch.branch_id),
    branch.head_position,
    branch.parent_branch_id && `${names.get(branch.parent_branch_id)} at ${branch.fork_position}`,
    relativeTime(branch.created_at),
    leaseLine(branch.lease),
  ]);
  return table(["", "NAME", "BRANCH", "HEAD", "FORKED FROM", "MADE", "LEASE"], rows);
}
