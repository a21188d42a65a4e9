import type { LogEvent } from "@agent-continuity/core/events/event";
import { Watched } from "../watched.ts";
import { type ShownEvent, toShown } from "./shown-event.ts";

export const WINDOW_EVENTS = 300;
const PAGE_EVENTS = 60;

export type ReadLog = (after: number, limit: number) => Promise<{ events: LogEvent[]; head_position: number }>;

export interface Jump {
  /** Without one, it is to the end. */
  position?: number;
  /** On a return to where the reader was: how many pixels of the row were above the top. */
  offset?: number;
}

export interface WindowState {
  /** Consecutive, oldest first. */
  events: ShownEvent[];
  head: number;
  /** A new object for each jump. */
  jump?: Jump;
  error?: Error;
}

/** The few hundred events of a branch that are around the reader. It slides, so a history of any length costs the same. */
export class EventWindow {
  readonly state: Watched<WindowState>;
  /** Whether the reader is at the end, and so wants new events as they come. */
  isFollowing = false;
  readonly #read: ReadLog;
  /** Stands for the load under way. One that finds another here has been overtaken. */
  #load: symbol | undefined;

  constructor(read: ReadLog, head: number) {
    this.#read = read;
    this.state = new Watched<WindowState>({ events: [], head });
  }

  get first(): number {
    return this.state.value.events[0]?.position ?? 0;
  }

  get last(): number {
    return this.state.value.events.at(-1)?.position ?? 0;
  }

  /** Moves to the events around a position, or to the latest. */
  jumpTo(position?: number, offset?: number): Promise<void> {
    const { head } = this.state.value;
    const centre = Math.min(position ?? head, head);
    this.isFollowing = false;
    return this.#loadRange(centre - PAGE_EVENTS, centre + PAGE_EVENTS, (events) => {
      this.isFollowing = position === undefined;
      return { events, jump: { position, offset } };
    });
  }

  async loadOlder(): Promise<void> {
    if (this.#load || this.first <= 1) return;
    await this.#loadRange(this.first - 1 - PAGE_EVENTS, this.first - 1, (older) => {
      const joins = older.at(-1)?.position === this.first - 1;
      return joins ? { events: [...older, ...this.state.value.events].slice(0, WINDOW_EVENTS) } : {};
    });
  }

  async loadNewer(): Promise<void> {
    if (this.#load || this.last === 0 || this.last >= this.state.value.head) return;
    await this.#loadRange(this.last, this.last + PAGE_EVENTS, (newer) => ({ events: this.#followedBy(newer) }));
  }

  /** Takes events as they are written. They displace nothing that the reader may be looking at. */
  receive(written: LogEvent[]): void {
    const head = written.at(-1)?.position;
    if (head === undefined) return;
    this.#update(this.isFollowing ? { head, events: this.#followedBy(written.map(toShown)) } : { head });
  }

  /** Learns how far the branch has got, without reading what was missed. */
  async catchUp(): Promise<void> {
    this.#update({ head: (await this.#read(this.state.value.head, 1)).head_position });
    if (this.isFollowing && this.last < this.state.value.head) await this.jumpTo();
  }

  /** Reads the same events again, as is needed after an erasure. */
  refresh(): Promise<void> {
    return this.#loadRange(this.first - 1, this.last, (events) => ({ events }));
  }

  #followedBy(newer: ShownEvent[]): ShownEvent[] {
    const { events } = this.state.value;
    const start = newer.findIndex(({ position }) => position === this.last + 1);
    return start === -1 ? events : [...events, ...newer.slice(start)].slice(-WINDOW_EVENTS);
  }

  async #loadRange(after: number, through: number, place: (events: ShownEvent[]) => Partial<WindowState>) {
    const load = (this.#load = Symbol());
    const outcome = await this.#readRange(Math.max(0, after), through).catch((error: Error) => error);
    if (this.#load !== load) return;
    this.#load = undefined;
    if (outcome instanceof Error) this.#update({ error: outcome });
    else this.#update({ ...place(outcome.events), head: outcome.head, error: undefined });
  }

  /** Large events shorten a page, so a range may take several. */
  async #readRange(after: number, through: number): Promise<{ events: ShownEvent[]; head: number }> {
    const events: ShownEvent[] = [];
    for (;;) {
      const page = await this.#read(after + events.length, through - after - events.length);
      events.push(...page.events.map(toShown));
      if (after + events.length >= Math.min(through, page.head_position)) return { events, head: page.head_position };
    }
  }

  #update(change: Partial<WindowState>): void {
    const before = this.state.value;
    this.state.set({ ...before, ...change, head: Math.max(before.head, change.head ?? 0) });
  }
}
