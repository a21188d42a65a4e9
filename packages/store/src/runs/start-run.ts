import { twinId } from "@agent-continuity/core/ids";
import { isSideBranch } from "@agent-continuity/core/session/branch";
import type { Run } from "@agent-continuity/core/session/run";
import type { Request } from "@agent-continuity/core/wire/contract";
import type { SessionWriter } from "../log/writer.ts";
import { branchForRun } from "./admission.ts";

export type RunStart = Omit<Request<"beginRun">, "session_id"> & { run_id: string };

export async function startRun(writer: SessionWriter, start: RunStart): Promise<Run> {
  const { run_id, branch: wanted, at, late, ...body } = start;
  const { branch_id } = await writer.branch(wanted);
  const branch = await branchForRun(writer, { run_id, branch_id, agent: body.agent }, late);

  // A completed session would in time be pruned, so new work on it opens it again.
  if (writer.session.status === "completed" && !isSideBranch(branch)) {
    writer.append(await writer.mainBranch(), { type: "session.status_changed", status: "active" });
  }
  writer.append(branch, { type: "run.started", ...body }, { event_id: twinId("evt", run_id), run_id, at });
  return writer.run(run_id);
}
