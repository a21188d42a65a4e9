import { ContinuityError } from "@agent-continuity/core/errors";
import type { Branch } from "@agent-continuity/core/session/branch";
import { liveLease } from "@agent-continuity/core/session/lease";
import { currentBranchId } from "@agent-continuity/core/session/session";
import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { Request } from "@agent-continuity/core/wire/contract";
import { notFound } from "../access/caller.ts";
import { forkableSnapshot } from "../attachments/snapshots.ts";
import type { Handlers } from "../handlers.ts";
import { locateEvents } from "../log/locate.ts";
import { writeSession } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import { randomId } from "../random.ts";
import { loadBranches, loadSession } from "../sessions/load.ts";
import { fork } from "./fork.ts";

export const branchOperations: Handlers<"createBranch" | "listBranches" | "switchBranch"> = {
  createBranch: (store, caller, request) =>
    writeSession(store, caller, request.session_id, async (writer) => {
      const earlier = await writer.earlierAttempt(request.branch_id, "branch.created");
      const branch = earlier ? await writer.branch(earlier.branch_id) : await createBranch(writer, request);
      return { session_id: request.session_id, ...viewBranch(branch, writer.now) };
    }),

  async listBranches({ db }, caller, { session_id }) {
    const { session, now } = await loadSession(db, caller, session_id);
    const branches = (await loadBranches(db, session_id)).map((branch) => viewBranch(branch, now));
    return { session_id, current_branch_id: currentBranchId(session, caller.user), branches };
  },

  switchBranch: (store, caller, { session_id, branch: wanted }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const { branch_id } = await writer.branch(wanted);
      const visit = writer.session.current_branches.find(({ user }) => user === caller.user);
      if (visit?.branch_id !== branch_id) writer.append({ branch_id }, { type: "branch.switched" });
      return { session_id, ...viewBranch(await writer.branch(branch_id), writer.now) };
    }),
};

async function createBranch(writer: SessionWriter, request: Request<"createBranch">): Promise<Branch> {
  const { branch_id = randomId("br"), name, snapshot_id, at } = request;
  // A transcript's rewinds and subagents are kept like its late records, whatever has become of the session.
  if (request.reason === "manual") writer.assertNotArchived();
  const point = await forkPoint(writer, request);
  const from = await writer.branch(point.branch_id);
  const reason = snapshot_id ? "snapshot" : request.reason;
  return fork(writer, from, {
    branch_id,
    name,
    position: point.position,
    reason,
    switched: request.switch,
    snapshot_id,
    at,
  });
}

async function forkPoint(
  writer: SessionWriter,
  request: Request<"createBranch">,
): Promise<{ branch_id: string; position: number }> {
  const { position, after_event_id, snapshot_id } = request;
  if ([position, after_event_id, snapshot_id].filter((point) => point !== undefined).length > 1) {
    throw new ContinuityError("invalid_input", "Give only one of position, after_event_id and snapshot_id.");
  }
  if (snapshot_id) return forkableSnapshot(writer, snapshot_id);
  if (after_event_id) {
    const [event] = await locateEvents(writer.db, request.session_id, [after_event_id]);
    if (!event) throw notFound(`Event ${after_event_id}`);
    return event;
  }
  const { branch_id, head_position } = await writer.branch(request.branch);
  return { branch_id, position: position ?? head_position };
}

function viewBranch(branch: Branch, now: string): BranchView {
  const { branch_id, name, fork_position, reason, head_position, head_hash, created_at } = branch;
  const parent_branch_id = branch.ancestry.at(-1)?.branch_id ?? null;
  const lease = liveLease(branch, now);
  return { branch_id, name, parent_branch_id, fork_position, reason, head_position, head_hash, lease, created_at };
}
