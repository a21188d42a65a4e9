import type * as z from "zod";
import { attachmentBodies } from "./attachment-bodies.ts";
import { runBodies, runStarted } from "./run-bodies.ts";
import { sessionBodies } from "./session-bodies.ts";

/** The schema of each event type's body. A body's keys never collide with those of `EventHeader`. */
export const eventBodies = { "run.started": runStarted, ...runBodies, ...sessionBodies, ...attachmentBodies };

export type EventType = keyof typeof eventBodies;
export type RunEventType = keyof typeof runBodies;
export type Body<T extends EventType> = z.output<(typeof eventBodies)[T]>;

/** What happened: a type and the fields of its body. */
export type Fact<T extends EventType = EventType> = { [K in T]: { type: K } & Fields<Body<K>> }[T];

/** A fact that a client can append to a run. Fields that have defaults may be left out. */
export type RunFact<T extends RunEventType = RunEventType> = {
  [K in T]: { type: K } & z.input<(typeof runBodies)[K]>;
}[T];

/** An empty strict object is typed as having no key at all, which would rule out `type` too. */
type Fields<B> = B extends Record<string, never> ? unknown : B;

export interface EventHeader {
  position: number;
  event_id: string;
  /** The branch that it was written on, which for an inherited event is an ancestor. */
  branch_id: string;
  run_id: string | null;
  /** The user's name. */
  author: string;
  /** Set when the event was written in another store, which is the only witness of its author. */
  author_claimed?: true;
  /** Set when an erasure took some or all of the body's text. The rest keeps the body's shape. */
  erased?: true;
  /** When it happened, by the client's clock. */
  at: string;
  /** When it was stored, by the database's clock. */
  recorded_at: string;
  hash: string;
}

/** An event as every reader gets it, from the fold to `log`: one flat object. */
export type LogEvent<T extends EventType = EventType> = EventHeader & Fact<T>;
