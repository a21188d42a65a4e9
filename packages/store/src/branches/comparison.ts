import { sharedPosition, sinceFork } from "@agent-continuity/core/branches/since-fork";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Branch } from "@agent-continuity/core/session/branch";
import type { BranchSide } from "@agent-continuity/core/wire/branch-comparison";
import { latestWork } from "../attachments/workspace.ts";
import type { Handlers } from "../handlers.ts";
import { type Line, openLine } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import { mergedCheckpoint } from "../packets/merged-checkpoint.ts";
import type { Store } from "../store.ts";
import { diffWorks } from "../work/diff.ts";

export const branchComparisonOperations: Handlers<"compareBranches" | "mergeBranch"> = {
  async compareBranches(store, caller, { session_id, ...names }) {
    const left = await openLine(store.db, caller, { session_id, branch: names.left });
    const right = await openLine(store.db, caller, { session_id, branch: names.right });
    if (left.branch.branch_id === right.branch.branch_id) {
      throw new ContinuityError("invalid_input", `Both are the branch ${left.branch.name}.`, {
        hint: `See the others with: agent-continuity branch-list ${session_id}`,
      });
    }
    const shared = sharedPosition(left.branch, right.branch);
    return {
      session_id,
      shared_position: shared,
      left: await sideOf(store, left, shared),
      right: await sideOf(store, right, shared),
      files: await diffWorks(store.db, session_id, await latestWork(store.db, left), await latestWork(store.db, right)),
    };
  },

  async mergeBranch(store, caller, { session_id, branch, into, note, by, event_id, at }) {
    const { from, target, event } = await writeSession(store, caller, session_id, async (writer) => {
      const line = await writer.line(branch);
      const earlier = await writer.earlierAttempt(event_id, "branch.merged");
      if (earlier) return { from: line, target: await writer.branch(earlier.branch_id), event: earlier };
      const taker = await targetOf(writer, line.branch, into);
      const fact = { from_branch_id: line.branch.branch_id, from_position: line.branch.head_position, note, by };
      return {
        from: line,
        target: taker,
        event: writer.append(taker, { type: "branch.merged", ...fact }, { event_id, at }),
      };
    });
    const shared = sharedPosition(from.branch, target);
    return {
      session_id,
      branch_id: target.branch_id,
      name: target.name,
      event_id: event.event_id,
      position: event.position,
      shared_position: shared,
      merged: await sideOf(store, from, shared),
    };
  },
};

async function sideOf(store: Store, line: Line, shared: number): Promise<BranchSide> {
  return sinceFork(line.branch, await mergedCheckpoint(store, line), shared);
}

async function targetOf(writer: SessionWriter, from: Branch, into: string | undefined): Promise<Branch> {
  const named = await writer.branch(into);
  // To fork is to switch, so whoever has just tried something on a fork is still on it.
  const parentId = into === undefined ? from.ancestry.at(-1)?.branch_id : undefined;
  const targetId = named.branch_id === from.branch_id ? parentId : named.branch_id;
  if (targetId === undefined) {
    throw new ContinuityError("invalid_input", `The branch ${from.name} cannot be merged into itself.`, {
      hint: "Name another branch with --into.",
    });
  }
  return writer.writableBranch(targetId);
}
