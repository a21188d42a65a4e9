import type { Output } from "@agent-continuity/core/wire/contract";
import { type Command, defineCommand } from "../../command.ts";
import { branchArgument, sessionArgument } from "../../id-parameters.ts";
import { option } from "../../parameters.ts";
import { shortId } from "../../views/session.ts";
import { oneLine } from "../../views/table.ts";
import { writerOf } from "../../writer.ts";

export const command: Command = defineCommand({
  summary: "Bring a branch's decisions and findings into another, with the reason for your choice",
  details: "It adds one event, copies no history and changes no file. `work apply` brings the files, if you want them.",
  forPeople: true,
  parameters: {
    session: sessionArgument,
    branch: { ...branchArgument, help: "The branch to learn from" },
    into: option("BR", "The branch that goes on; by default your current one, or its parent if you are on the other"),
    note: option("N", "Why this approach won, or lost"),
  },
  examples: ['agent-continuity branch-merge sess_4f2a try-redis --into main --note "Redis lost: too slow to start"'],
  async run({ session: session_id, branch, into, note }, context) {
    const { client } = context;
    const merge = await client.mergeBranch({ session_id, branch, into, note, ...(await writerOf(context)) });
    const { current_branch_id } = await client.listBranches({ session_id });
    const { branch_id, work_position } = merge.merged;
    const hasWork = (work_position ?? 0) > merge.shared_position;
    const apply_command = hasWork
      ? `agent-continuity work apply ${shortId(session_id)} --branch ${shortId(branch_id)} --merge`
      : null;
    return { data: { ...merge, apply_command }, text: () => sentences(merge, apply_command, current_branch_id) };
  },
});

function sentences(merge: Output<"mergeBranch">, applyCommand: string | null, currentBranchId: string): string {
  const { session_id, branch_id, position, merged } = merge;
  const [from, into] = [merged.name, merge.name].map(oneLine);
  return [
    `Merged ${from} into ${into}, at #${position}. Its packets now tell what was decided and found on ${from}.`,
    currentBranchId !== branch_id &&
      `To carry on there: agent-continuity branch-switch ${shortId(session_id)} ${shortId(branch_id)}`,
    applyCommand && `No file was changed. To bring those of ${from}: ${applyCommand}`,
  ]
    .filter(Boolean)
    .join("\n");
}
