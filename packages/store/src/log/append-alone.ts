// The thorough way to append: one request, decided under its session's lock.
import { ContinuityError } from "@agent-continuity/core/errors";
import type { Run } from "@agent-continuity/core/session/run";
import { custodianOf } from "@agent-continuity/core/session/session";
import type { Appended } from "@agent-continuity/core/wire/runs";
import { notFound } from "../access/caller.ts";
import { branchForRun } from "../runs/admission.ts";
import { startRun } from "../runs/start-run.ts";
import type { Store } from "../store.ts";
import type { Append } from "./append.ts";
import { assertSameEvent, type KnownEvent, locateEvents } from "./locate.ts";
import { writeSession } from "./write-session.ts";
import type { SessionWriter } from "./writer.ts";

export function appendAlone(store: Store, append: Append): Promise<Appended> {
  const { caller, session_id, run_id, events } = append;
  return writeSession(store, caller, session_id, async (writer) => {
    const ids = events.map((event) => event.event_id);
    const found = await locateEvents(writer.db, session_id, ids);
    const known = new Map<string, KnownEvent>(found.map((event) => [event.event_id, event]));
    let branch: { branch_id: string } | undefined;

    const placed: Appended["events"] = [];
    for (const { event_id, at, ...fact } of events) {
      let event = known.get(event_id);
      const added = !event;
      if (event) {
        assertSameEvent(event, fact.type, run_id);
      } else {
        // Looked up only for a new event, since a retry gets its first answer whoever holds the lease by now.
        branch ??= await branchForRun(writer, await ownRun(writer, append), append.late);
        event = writer.append(branch, fact, { event_id, run_id, at });
        known.set(event_id, event);
      }
      placed.push({ event_id, branch_id: event.branch_id, position: event.position, added });
    }
    return { session_id, events: placed };
  });
}

async function ownRun(writer: SessionWriter, { run_id, make_run, late, events }: Append): Promise<Run> {
  const run = await writer.findRun(run_id);
  if (!run && make_run) return startRun(writer, { run_id, agent: "unknown", late, at: events[0]?.at });
  if (!run) throw notFound(`Run ${run_id}`, "Begin it with begin-run, or pass --session-id to have it made.");

  const user = custodianOf(writer.session, run, run.user);
  if (user !== writer.caller.user) {
    throw new ContinuityError("denied", `Run ${run_id} is ${user}'s.`, { hint: "Begin a run of your own." });
  }
  return run;
}
