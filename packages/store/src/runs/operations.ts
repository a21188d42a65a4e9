import type { Branch } from "@agent-continuity/core/session/branch";
import { isFenced } from "@agent-continuity/core/session/lease";
import type { Run } from "@agent-continuity/core/session/run";
import type { RunView } from "@agent-continuity/core/wire/runs";
import { type Caller, notFound, visibleTo } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { writeSession } from "../log/write-session.ts";
import { randomId } from "../random.ts";
import type { Db } from "../schema.ts";
import { loadBranches, loadSession } from "../sessions/load.ts";
import { toRun } from "../sessions/rows.ts";
import { startRun } from "./start-run.ts";

export const runOperations: Handlers<"beginRun" | "listRuns" | "appendEvents" | "appendToRun"> = {
  beginRun: (store, caller, { session_id, run_id = randomId("run"), ...start }) =>
    writeSession(store, caller, session_id, async (writer) => {
      const run = (await writer.findRun(run_id)) ?? (await startRun(writer, { ...start, run_id }));
      return viewRun(session_id, run, await writer.branch(run.branch_id));
    }),

  async listRuns({ db }, caller, { session_id }) {
    await loadSession(db, caller, session_id);
    const rows = await db
      .selectFrom("runs")
      .leftJoin("run_summaries", (on) =>
        on.onRef("run_summaries.session_id", "=", "runs.session_id").onRef("run_summaries.run_id", "=", "runs.run_id"),
      )
      .select(["state", "summary"])
      .where("runs.session_id", "=", session_id)
      .execute();
    const branches = new Map((await loadBranches(db, session_id)).map((branch) => [branch.branch_id, branch]));
    const runs = rows
      .map((row) => ({ run: toRun(row), summary: JSON.parse(row.summary ?? "null") }))
      .sort((a, b) => a.run.started_epoch - b.run.started_epoch)
      .map(({ run, summary }) => ({ ...viewRun(session_id, run, branches.get(run.branch_id)), summary }));
    return { runs };
  },

  appendEvents: (store, caller, request) => store.appends.submit({ ...request, caller }),

  async appendToRun(store, caller, request) {
    const session_id = await sessionOfRun(store.db, caller, request.run_id);
    return store.appends.submit({ ...request, session_id, make_run: false, caller });
  },
};

function viewRun(session_id: string, run: Run, branch: Branch | undefined): RunView {
  const { started_epoch: _epoch, end: _end, ...shown } = run;
  return { session_id, ...shown, fenced: branch !== undefined && isFenced(branch, run) };
}

async function sessionOfRun(db: Db, caller: Caller, runId: string): Promise<string> {
  const rows = await db
    .selectFrom("runs")
    .innerJoin("sessions", "sessions.session_id", "runs.session_id")
    .select(["runs.session_id", "runs.state"])
    .where("run_id", "=", runId)
    .where(visibleTo(caller))
    .execute();
  // Clients choose run ids, so someone else may have used this one in a session of theirs.
  const row = rows.find((candidate) => toRun(candidate).user === caller.user) ?? rows[0];
  if (!row) throw notFound(`Run ${runId}`, "Pass --session-id, and the run is made in that session.");
  return row.session_id;
}
