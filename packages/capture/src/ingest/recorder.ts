import type { Step } from "@agent-continuity/agents/transcript/format";
import { type Recent, remember } from "@agent-continuity/agents/transcript/recent";
import { isContinuityError } from "@agent-continuity/core/errors";
import { twinId } from "@agent-continuity/core/ids";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import type { Place } from "./continuation.ts";
import type { Fork, SessionLog } from "./session-log.ts";
import { type Start, Track } from "./track.ts";

const MAX_LANES = 200;
const MAX_DELEGATIONS = 200;

export interface RecorderState {
  /** The last stored event of the conversation, and of each subagent that is written among its rows. */
  last: string | undefined;
  lanes: Recent<string>;
  /** The calls that started subagents, with their times. */
  delegations: Recent<string>;
}

/** Stores a conversation's steps: its own on one track, and those of each inline subagent on another. */
export class Recorder {
  readonly log: SessionLog;
  added = 0;
  compacted = false;
  readonly #main: Track;
  readonly #isSubagent: boolean;
  readonly #lanes = new Map<string, Track>();
  #delegations: Recent<string> = [];

  constructor(log: SessionLog, start: Start) {
    this.log = log;
    this.#isSubagent = "parent" in start;
    this.#main = new Track(log, start, (event) => {
      this.#count(event);
      this.compacted ||= event.type === "context.compacted";
    });
  }

  get place(): Place | undefined {
    return this.#main.place;
  }

  get hasDelegated(): boolean {
    return this.#delegations.length > 0;
  }

  /** Goes on from a saved state. False when the store does not have the session or the events that the state names. */
  async restore({ last = "", lanes, delegations }: RecorderState): Promise<boolean> {
    const ids = new Set([last, ...lanes.map(([, id]) => id)].filter((id) => id !== ""));
    const places = await this.log.locate([...ids]).catch((error: unknown) => {
      if (!isContinuityError(error, "not_found", "gone")) throw error;
    });
    if (!places || places.size < ids.size) return false;
    this.#main.place = places.get(last);
    for (const [lane, id] of lanes) this.#lane(lane).place = places.get(id);
    this.#delegations = delegations;
    return true;
  }

  state(): RecorderState {
    const lanes = [...this.#lanes].flatMap(([lane, { place }]): Recent<string> =>
      place ? [[lane, place.event_id]] : [],
    );
    return { last: this.place?.event_id, lanes, delegations: this.#delegations };
  }

  async write(steps: readonly Step[]): Promise<void> {
    const byLane = new Map<string | undefined, Step[]>([[undefined, []]]);
    for (const step of steps) {
      const entry = "fact" in step ? step : undefined;
      // The parent's call holds a subagent's prompt already, and there it cannot pass for a person's words.
      if (entry?.delegated && (this.#isSubagent || entry.lane !== undefined)) continue;
      if (entry?.fact.type === "tool.called" && entry.fact.intent?.kind === "delegate" && entry.lane === undefined) {
        remember(this.#delegations, this.log.eventId(entry.key), entry.at ?? "", MAX_DELEGATIONS);
      }
      if (!byLane.has(entry?.lane)) byLane.set(entry?.lane, []);
      byLane.get(entry?.lane)?.push(step);
    }
    for (const [lane, own] of byLane) {
      if (own.length > 0) await (lane === undefined ? this.#main : this.#lane(lane)).write(own);
    }
  }

  settle(): Promise<void> {
    return this.#main.settle();
  }

  /** Where a subagent that began at this time branches off: at the call that started it, where that is known. */
  async forkPoint(at: string | undefined): Promise<Fork["after"]> {
    const [call] = this.#delegations.findLast(([, calledAt]) => at === undefined || calledAt <= at) ?? [];
    const place = call === undefined ? undefined : (await this.log.locate([call])).get(call);
    return place ?? this.place ?? { branch_id: twinId("br", this.log.sessionId), position: 1 };
  }

  #lane(name: string): Track {
    const track =
      this.#lanes.get(name) ??
      new Track(this.log, { parent: (at) => this.forkPoint(at) }, (event) => this.#count(event));
    this.#lanes.delete(name);
    this.#lanes.set(name, track);
    const [oldest = name] = this.#lanes.keys();
    if (this.#lanes.size > MAX_LANES) this.#lanes.delete(oldest);
    return track;
  }

  #count({ type }: NewEvent): void {
    if (type !== "run.finished" && type !== "usage.reported") this.added += 1;
  }
}
