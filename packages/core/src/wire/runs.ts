import * as z from "zod";
import type { LogEvent, RunFact } from "../events/event.ts";
import { id, position, runStatus, stopReason, timestamp } from "../events/fields.ts";
import { runBodies, runStarted } from "../events/run-bodies.ts";
import { LIMITS } from "../limits.ts";
import { inSession, onBranch, type OperationSchema, placement } from "./operation.ts";

/** An event on its way to a run. The client makes the id before its first attempt. */
export type NewEvent = RunFact & { event_id: string; at?: string };

function newEventOf<T extends keyof typeof runBodies>(type: T) {
  const shape: (typeof runBodies)[T]["shape"] = runBodies[type].shape;
  return z.strictObject({ event_id: id("evt"), type: z.literal(type), at: timestamp.optional(), ...shape });
}

export const newEvent = z.discriminatedUnion("type", [
  newEventOf("message.user"),
  newEventOf("message.assistant"),
  newEventOf("tool.called"),
  newEventOf("tool.returned"),
  newEventOf("plan.updated"),
  newEventOf("plan.approved"),
  newEventOf("context.compacted"),
  newEventOf("usage.reported"),
  newEventOf("run.finished"),
]);

export const runView = z.object({
  session_id: id("sess"),
  run_id: id("run"),
  branch_id: id("br"),
  /** The position of its `run.started`. */
  position,
  user: z.string(),
  agent: z.string(),
  model: z.string().nullable(),
  source: runStarted.shape.source.unwrap().nullable(),
  /** Where it worked, on its own machine. */
  cwd: z.string().nullable(),
  work_tree: z.string().nullable(),
  git_branch: z.string().nullable(),
  status: z.enum(["running", ...runStatus.options]),
  stop_reason: stopReason.nullable(),
  fenced: z.boolean(),
  started_at: timestamp,
  finished_at: timestamp.nullable(),
});

export type RunView = z.infer<typeof runView>;

/** For a record from a spool or a transcript: if a lease stands in its way, it lands on its run's side branch. */
const late = z.boolean().default(false);

const append = {
  run_id: id("run"),
  events: z
    .array(newEvent)
    .min(1)
    .max(LIMITS.requestEvents, `is over the limit of ${LIMITS.requestEvents} events in one request`),
  late,
};

const appended = z.object({
  session_id: id("sess"),
  /** One for each event sent, in order. `added` is false for an id that the session already had. */
  events: z.array(placement.omit({ session_id: true }).extend({ added: z.boolean() })),
});

export type Appended = z.infer<typeof appended>;

const logEvent = z.custom<LogEvent>().meta({ type: "object", description: "An event's header and its body's fields" });

export const runOperations = {
  beginRun: {
    summary: "Begin a run, or return the one that has this id",
    role: "writer",
    input: onBranch.extend({
      run_id: id("run").optional(),
      ...runStarted.shape,
      at: timestamp.optional(),
      late,
    }),
    output: runView,
  },
  listRuns: {
    summary: "List a session's runs on all branches, oldest first. Compaction gives finished ones a summary",
    role: "reader",
    input: inSession,
    output: z.object({ runs: z.array(runView.extend({ summary: z.string().nullable() })) }),
  },
  appendEvents: {
    summary: "Append events to a run, all or none. With `make_run`, an unknown run is begun first",
    role: "writer",
    input: inSession.extend({ ...append, make_run: z.boolean().default(false) }),
    output: appended,
  },
  appendToRun: {
    summary: "Append events to a run whose session the caller does not name",
    role: "writer",
    input: z.strictObject(append),
    output: appended,
  },
  readLog: {
    summary: "Read a page of a branch's events, oldest first, inherited ones included. Large events shorten a page",
    role: "reader",
    input: onBranch.extend({
      after: position.default(0),
      limit: z.number().int().min(1).max(LIMITS.requestEvents).default(LIMITS.requestEvents),
    }),
    output: z.object({
      session_id: id("sess"),
      branch_id: id("br"),
      head_position: position,
      events: z.array(logEvent),
    }),
  },
  locateEvents: {
    summary: "Say which of these events the session has, and where",
    role: "reader",
    input: inSession.extend({ event_ids: z.array(id("evt")).max(LIMITS.requestEvents) }),
    output: z.object({
      events: z.array(placement.omit({ session_id: true }).extend({ run_id: id("run").nullable() })),
    }),
  },
} satisfies Record<string, OperationSchema>;
