// Turns a conversation's new records into the forks, runs and appends that store them.
import { twinId } from "../ids.ts";
import type { Comparison, Gap, IngestEvent, IngestRecord, IngestRequest } from "./compare.ts";
import { derivedId } from "./derived-id.ts";
import { hasMoved, runForGap, type Placement, placementAfter, type Surroundings } from "./placement.ts";

export interface Fork {
  kind: "fork";
  branch_id: string;
  reason: "fork" | "rewind" | "subagent";
  /** The new branch shares the history up to this event, or with `before` up to the one before it. */
  event_id: string;
  before: boolean;
  at: string | undefined;
}

export type Move =
  | Fork
  | { kind: "begin_run"; run_id: string; branch_id: string | undefined; at: string | undefined }
  | { kind: "append"; run_id: string; event: IngestEvent }
  /** An append that is no step forward for the conversation. */
  | { kind: "note"; run_id: string; event: IngestEvent };

export interface Knowledge extends Surroundings {
  /** Which of the events that the request names are stored. */
  stored: Pick<ReadonlySet<string>, "has">;
}

export interface Plan {
  moves: Move[];
  /** How many of the request's last records were left for the next one. */
  heldBack: number;
}

export function planIngest(request: IngestRequest, comparison: Comparison, knowledge: Knowledge): Plan {
  return new Planner(request, comparison, knowledge).plan();
}

class Planner {
  readonly #request: IngestRequest;
  readonly #comparison: Comparison;
  readonly #knowledge: Knowledge;
  readonly #moves: Move[] = [];
  /** Until it is a placement, it is the kind of branch that the next event needs first. */
  #next: Placement | Fork["reason"];

  constructor(request: IngestRequest, comparison: Comparison, knowledge: Knowledge) {
    this.#request = request;
    this.#comparison = comparison;
    this.#knowledge = knowledge;
    const start = request.started_by ? "subagent" : { branch_id: request.branch, run: undefined, current: false };
    this.#next = comparison.shared ? placementAfter(comparison.shared, request, knowledge) : start;
  }

  plan(): Plan {
    const { gaps, fresh, matched } = this.#comparison;
    const { more, records } = this.#request;
    const storeGoesOn = this.#knowledge.runsSince.length > 0;
    for (const gap of gaps) this.#fill(gap);
    // Only the records to come can tell whether these are a gap, or the start of another way.
    if (more && storeGoesOn) return { moves: this.#moves, heldBack: records.length - matched };

    for (const record of fresh) this.#place(record);
    // A conversation that ends where another one went on needs a branch of its own to end on.
    if (this.#next === "fork" && storeGoesOn) this.#branchOff("fork", undefined);
    return { moves: this.#moves, heldBack: 0 };
  }

  /** The log cannot go back in time, so what was missed goes last, and says where it belongs. */
  #fill({ events, next }: Gap, follows = next.position - 1): void {
    const run_id = runForGap(next, this.#request, this.#knowledge)?.run_id;
    if (run_id)
      this.#moves.push(
        ...events.map((event): Move => ({ kind: "note", run_id, event: { ...event, follows } as IngestEvent })),
      );
  }

  #place(record: IngestRecord): void {
    const { event_id, at } = record;
    const { shared } = this.#comparison;
    if (record.type === "takeover") {
      // The prompt that held our packet is recorded as the start of a run, and so is known again like any event.
      this.#beginRun(twinId("run", event_id), this.#request.branch, at);
    } else if (record.type === "rewind") {
      if (!this.#has(record.before)) return;
      this.#fork({ branch_id: twinId("br", event_id), reason: "rewind", event_id: record.before, before: true, at });
    } else if (record.type === "usage.reported" && typeof this.#next === "string") {
      // The cost of a reply that is stored already is no reason to fork.
      if (shared) this.#fill({ events: [record], next: shared }, shared.position);
    } else {
      this.#append(typeof this.#next === "string" ? this.#branchOff(this.#next, record) : this.#next, record);
    }
  }

  #append(placement: Placement, event: IngestEvent): void {
    const { event_id, at } = event;
    let { run } = placement;
    if (run && placement.current && !closesTurn(event) && hasMoved(run, this.#request)) {
      const end = {
        type: "run.finished",
        status: "completed",
        event_id: derivedId("evt", event_id, "moved"),
        at,
      } as const;
      this.#moves.push({ kind: "note", run_id: run.run_id, event: end });
      run = undefined;
    }
    if (!run || !(placement.current || closesTurn(event)))
      run = this.#beginRun(derivedId("run", event_id), placement.branch_id, at);
    this.#moves.push({ kind: "append", run_id: run.run_id, event });
    // A run that was stopped stays so: what the conversation does next is a new one.
    if (event.type === "run.finished" && event.stop_reason) this.#next = { ...placement, run, current: false };
  }

  #beginRun(run_id: string, branch_id: string | undefined, at: string | undefined): NonNullable<Placement["run"]> {
    const run = { run_id, work_tree: null, git_branch: null };
    this.#moves.push({ kind: "begin_run", run_id, branch_id, at });
    this.#next = { branch_id, run, current: true };
    return run;
  }

  #branchOff(reason: Fork["reason"], first: IngestEvent | undefined): Placement {
    const { started_by = "", conversation_id } = this.#request;
    const event_id = this.#comparison.shared?.event_id ?? started_by;
    const branch_id = reason === "fork" ? derivedId("br", event_id, conversation_id) : derivedId("br", first?.event_id);
    return this.#fork({ branch_id, reason, event_id, before: false, at: first?.at });
  }

  #fork(fork: Omit<Fork, "kind">): Placement {
    this.#moves.push({ ...fork, kind: "fork", reason: this.#request.started_by ? "subagent" : fork.reason });
    return (this.#next = { branch_id: fork.branch_id, run: undefined, current: false });
  }

  #has(eventId: string): boolean {
    return (
      this.#knowledge.stored.has(eventId) ||
      this.#moves.some((move) => "event" in move && move.event.event_id === eventId)
    );
  }
}

/** These belong to the run that they close, whatever has happened since. */
function closesTurn({ type }: IngestEvent): boolean {
  return type === "tool.returned" || type === "usage.reported" || type === "run.finished";
}
