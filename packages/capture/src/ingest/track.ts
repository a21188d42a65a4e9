import type { Entry, Rewind, Step } from "@agent-continuity/agents/transcript/format";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { twinId } from "@agent-continuity/core/ids";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import { continuationAfter, isContent, isOfConversation, type Place } from "./continuation.ts";
import { derivedId } from "./identity.ts";
import type { Fork, SessionLog } from "./session-log.ts";

/** Another import of the same file may store an event between our looking for it and our sending it. */
const MAX_ATTEMPTS = 8;

/** Where a track starts while the store has none of it: on a branch, or for a subagent beside its parent. */
export type Start = { branchId: string | undefined } | { parent(at: string | undefined): Promise<Fork["after"]> };

/** The branch and the run that take the next event. */
interface Seat {
  branchId: string | undefined;
  run: string | undefined;
  current: boolean;
}

/** Keeps one line of a conversation in step with the store: it follows the events that are there, and adds the rest. */
export class Track {
  /** The last event that the transcript and the store share. */
  place: Place | undefined;
  readonly #log: SessionLog;
  readonly #start: Start;
  readonly #onAdded: (event: NewEvent) => void;
  #seat: Seat | undefined;

  constructor(log: SessionLog, start: Start, onAdded: (event: NewEvent) => void) {
    this.#log = log;
    this.#start = start;
    this.#onAdded = onAdded;
  }

  async write(steps: readonly Step[]): Promise<void> {
    const byId = new Map<string, Step>();
    for (const step of steps) {
      const id = this.#log.eventId(step.key);
      if (!byId.has(id)) byId.set(id, step);
    }
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await this.#merge(byId);
      } catch (error) {
        if (!isContinuityError(error, "conflict") || attempt === MAX_ATTEMPTS) throw error;
        this.#seat = undefined;
      }
    }
  }

  /** A conversation that ends where another one went on needs a branch of its own to end on. */
  async settle(): Promise<void> {
    if (this.#seat || !this.place) return;
    const around = await this.#log.around(this.place);
    if (!around.following.some(isContent)) return;
    const { kind } = continuationAfter(this.place, await this.#log.writer(), around);
    if (kind === "fork") await this.#branchOff(this.place, undefined);
  }

  async #merge(steps: Map<string, Step>): Promise<void> {
    const known = await this.#log.locate([...steps.keys()]);
    const fresh: NewEvent[] = [];
    for (const [id, step] of steps) {
      const found = known.get(id);
      if (found) {
        // An agent may write an old record again, which takes the conversation nowhere.
        if ("fact" in step && found.position <= (this.place?.position ?? 0)) continue;
        await this.#fillGap(fresh.splice(0), found);
        this.place = found;
        this.#seat = undefined;
      } else if ("fact" in step) {
        fresh.push(newEvent(id, step));
      } else {
        await this.#append(fresh.splice(0));
        await ("before" in step ? this.#rewind(id, step) : this.#takeOver(id, step.at));
      }
    }
    await this.#append(fresh);
  }

  async #append(events: NewEvent[]): Promise<void> {
    for (const stint of splitAfterStops(events)) {
      const [first] = stint;
      if (!first) continue;
      const seat = (this.#seat ??= await this.#findSeat(first));
      const turn = stint.findIndex((event) => seat.run === undefined || (!seat.current && !closesTurn(event)));
      await this.#send(seat.run, turn < 0 ? stint : stint.slice(0, turn));
      const opening = stint[turn];
      if (opening) {
        await this.#beginRun(derivedId("run", opening.event_id), seat, opening.at);
        await this.#send(seat.run, stint.slice(turn));
      }
      if (stint.some(isStop)) seat.current = false;
    }
  }

  async #send(run: string | undefined, events: NewEvent[]): Promise<void> {
    if (run !== undefined && events.length > 0) this.place = await this.#store(run, events);
  }

  async #store(run: string, events: NewEvent[]): Promise<Place | undefined> {
    const places = await this.#log.append(run, events);
    for (const [index, event] of events.entries()) if (places[index]?.added) this.#onAdded(event);
    return places.at(-1);
  }

  async #beginRun(runId: string, seat: Seat, at: string | undefined): Promise<void> {
    this.place = await this.#log.beginRun(runId, seat.branchId, at);
    this.#seat = Object.assign(seat, { run: runId, current: true });
  }

  async #findSeat(next: NewEvent): Promise<Seat> {
    const start = this.#start;
    if (!this.place) {
      if ("branchId" in start) return { branchId: start.branchId, run: undefined, current: false };
      const branchId = derivedId("br", next.event_id);
      return this.#fork({ branchId, reason: "subagent", after: await start.parent(next.at), at: next.at });
    }
    const continuation = continuationAfter(this.place, await this.#log.writer(), await this.#log.around(this.place));
    if (continuation.kind === "goes_on") return continuation;
    if ((await this.#log.locate([next.event_id])).size > 0) {
      throw new ContinuityError("conflict", "Another import is recording this transcript.", { hint: "Try again." });
    }
    if (continuation.kind === "fork") return this.#branchOff(this.place, next.at);
    return this.#goBack({ branchId: derivedId("br", next.event_id), reason: "rewind", after: this.place, at: next.at });
  }

  async #branchOff(after: Place, at: string | undefined): Promise<Seat> {
    const branchId = derivedId("br", after.event_id, (await this.#log.writer()).conversationId);
    return this.#fork({ branchId, reason: "parent" in this.#start ? "subagent" : "fork", after, at });
  }

  async #rewind(id: string, { before, at }: Rewind): Promise<void> {
    const [abandoned] = (await this.#log.locate([this.#log.eventId(before)])).values();
    if (!abandoned) return;
    const after = { branch_id: abandoned.branch_id, position: abandoned.position - 1 };
    await this.#goBack({ branchId: twinId("br", id), reason: "rewind", after, at });
  }

  async #goBack(fork: Fork): Promise<Seat> {
    const left = this.place?.branch_id;
    const seat = await this.#fork("parent" in this.#start ? { ...fork, reason: "subagent" } : fork);
    if (left !== undefined) await this.#log.moveLease(left, fork.branchId);
    return seat;
  }

  async #fork(fork: Fork): Promise<Seat> {
    this.place = await this.#log.fork(fork);
    return (this.#seat = { branchId: this.place.branch_id, run: undefined, current: false });
  }

  /** The prompt that held our packet is recorded as the start of a run, and so is known again like any event. */
  async #takeOver(id: string, at: string | undefined): Promise<void> {
    const branchId = "branchId" in this.#start ? this.#start.branchId : undefined;
    await this.#beginRun(twinId("run", id), { branchId, run: undefined, current: false }, at);
  }

  /** Records that were missed, as a line that was damaged and then mended is, cannot go back in time: they go last. */
  async #fillGap(events: NewEvent[], next: Place): Promise<void> {
    const missed = events.filter(({ type }) => type !== "run.finished");
    if (missed.length === 0) return;
    const { runs } = await this.#log.around(next);
    const run = runs.find(({ run_id }) => run_id === (next.run_id ?? this.place?.run_id));
    const writer = await this.#log.writer();
    if (run?.user === writer.user && isOfConversation(run, writer)) await this.#store(run.run_id, missed);
  }
}

function newEvent(event_id: string, { fact, at }: Entry): NewEvent {
  return { ...fact, event_id, at };
}

/** These belong to the run that they close, whatever has happened since. */
function closesTurn({ type }: NewEvent): boolean {
  return type === "tool.returned" || type === "usage.reported" || type === "run.finished";
}

function isStop(event: NewEvent): boolean {
  return event.type === "run.finished" && event.stop_reason !== undefined;
}

/** A run that was stopped stays so: what the conversation does next is a new one. */
function splitAfterStops(events: NewEvent[]): NewEvent[][] {
  const stints: NewEvent[][] = [[]];
  for (const event of events) {
    stints.at(-1)?.push(event);
    if (isStop(event)) stints.push([]);
  }
  return stints;
}
