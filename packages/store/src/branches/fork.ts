import { ContinuityError } from "@agent-continuity/core/errors";
import type { Body } from "@agent-continuity/core/events/event";
import { writerOf } from "@agent-continuity/core/log/ancestry";
import type { Branch } from "@agent-continuity/core/session/branch";
import { storedHashAt } from "../log/stored.ts";
import type { SessionWriter } from "../log/writer.ts";
import { findBranch, isBranchId } from "../sessions/load.ts";

export interface ForkPlan extends Omit<Body<"branch.created">, "parent_branch_id" | "fork_position"> {
  branch_id: string;
  /** The last position to share. */
  position: number;
  at?: string | undefined;
}

/** Makes a branch that shares `from`'s history up to a position. It copies nothing, so any length costs the same. */
export async function fork(writer: SessionWriter, from: Branch, plan: ForkPlan): Promise<Branch> {
  const { branch_id, position, at, ...body } = plan;
  const parentId = writerOf(from, position);
  if (!parentId) {
    throw new ContinuityError(
      "invalid_input",
      `Branch ${from.name} ends at position ${from.head_position}, before ${position}.`,
    );
  }
  const parent = await writer.branch(parentId);
  const name = await freeName(writer, plan);
  const fact = { type: "branch.created", ...body, name, parent_branch_id: parentId, fork_position: position } as const;
  return writer.startFork(branch_id, await hashAt(writer, parent, position), fact, at);
}

/** A person is told that a name is taken. A branch that the tool names gets a suffix instead. */
async function freeName({ db, session }: SessionWriter, { name, reason, branch_id }: ForkPlan): Promise<string> {
  if (isBranchId(name)) throw new ContinuityError("invalid_input", "A branch's name may not look like a branch's id.");
  if (!(await findBranch(db, session.session_id, name))) return name;
  if (reason !== "manual" && reason !== "snapshot")
    return `${Array.from(name).slice(0, 90).join("")}-${branch_id.slice(3, 15)}`;
  throw new ContinuityError("conflict", `The session already has a branch named ${name}.`, {
    hint: "Choose another name, or go there with branch-switch.",
  });
}

async function hashAt(writer: SessionWriter, branch: Branch, position: number): Promise<string> {
  if (position === branch.head_position) return branch.head_hash;
  // The event may be one of this commit's own.
  await writer.save();
  const hash = await storedHashAt(writer.db, writer.session.session_id, branch.branch_id, position);
  if (!hash) throw new ContinuityError("integrity_failure", `The event at position ${position} is missing.`);
  return hash;
}
