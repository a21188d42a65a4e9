import { ContinuityError } from "@agent-continuity/core/errors";
import { compareRecords, type IngestRequest, isEvent } from "@agent-continuity/core/ingest/compare";
import { planIngest } from "@agent-continuity/core/ingest/plan";
import { hasMoved, isOfConversation } from "@agent-continuity/core/ingest/placement";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { Caller } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { locateEvents } from "../log/locate.ts";
import { writeSession } from "../log/write-session.ts";
import type { SessionWriter } from "../log/writer.ts";
import type { Store } from "../store.ts";
import { carryOut } from "./carry-out.ts";
import { loadStored, loadSurroundings } from "./knowledge.ts";

type Ingested = Omit<Output<"ingest">, "redaction">;

export const ingestOperations: Handlers<"ingest"> = {
  async ingest(store, caller, request) {
    const ingested =
      (await goStraightOn(store, caller, request)) ??
      (await writeSession(store, caller, request.session_id, (writer) => decide(writer, request)));
    return { ...ingested, redaction: (await store.policy.get()).settings.redaction };
  },
};

/** Nearly always, a conversation's last event is still its branch's head. Its next ones can then share a commit. */
async function goStraightOn(store: Store, caller: Caller, request: IngestRequest): Promise<Ingested | undefined> {
  const { session_id, after, records: events } = request;
  if (after === undefined || events.length === 0 || !events.every(isEvent)) return undefined;
  const [shared] = await locateEvents(store.db, session_id, [after]);
  if (!shared?.run_id) return undefined;
  const { run_id, branch_id, position } = shared;
  const appended = await store.appends.offer({
    caller,
    session_id,
    run_id,
    events,
    late: true,
    make_run: false,
    onlyIf: ({ latest_run }, run, head) =>
      // A turn's late end can be the head although others have worked since. A subagent has its branch to itself.
      (latest_run?.run_id === run_id || request.started_by !== undefined) &&
      head.branch_id === branch_id &&
      head.head_position === position &&
      run.stop_reason === null &&
      isOfConversation(run, request) &&
      !hasMoved(run, request),
  });
  const added = appended?.events.map(({ event_id }) => event_id);
  return added && { last: { event_id: added.at(-1) ?? after, branch_id, run_id }, added, held_back: 0 };
}

async function decide(writer: SessionWriter, given: IngestRequest): Promise<Ingested> {
  // Runs are compared by their place, which the store has as redaction and erasure left it.
  const { work_tree, git_branch } = writer.censored({ ...given, type: "run.started" });
  const request = { ...given, work_tree, git_branch };
  const stored = await loadStored(writer, request);
  const missing = [request.after ?? request.started_by].find((id) => id !== undefined && !stored.has(id));
  if (missing !== undefined) {
    throw new ContinuityError("not_found", `The session has no event ${missing}.`, {
      hint: "Send the conversation again from its start.",
    });
  }
  const comparison = compareRecords(request, stored);
  const around = await loadSurroundings(writer, comparison.shared);
  const { moves, heldBack } = planIngest(request, comparison, { ...around, stored });
  const { last, added } = await carryOut(writer, request, moves, stored, comparison.shared);
  const shown = last && { event_id: last.event_id, branch_id: last.branch_id, run_id: last.run_id };
  return { last: shown ?? null, added, held_back: heldBack };
}
