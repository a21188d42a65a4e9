import * as z from "zod";
import { count, id, name, stopReason, timestamp, visibility } from "../events/fields.ts";
import { type OperationSchema, sharedOnly } from "./operation.ts";

const usage = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_tokens: count,
  cache_write_tokens: count,
  cost_usd: z.number().nullable().describe("The sum of the costs that agents reported; null if none did"),
});

const sessionActivity = z.object({
  session_id: id("sess"),
  title: z.string(),
  project: z.string(),
  visibility,
  state: z
    .enum(["completed", "archived", "handed_off", ...stopReason.options, "running", "answered", "open"])
    .describe("How it stands now. `answered` is one question that changed nothing"),
  /** Who worked on it in the period, in the order in which they began. `agent` is null for a person's own commands. */
  workers: z.array(z.object({ user: z.string(), agent: z.string().nullable() })),
  requests: count,
  limits_hit: count,
  usage,
  last_active_at: timestamp,
});

const waiting = z.object({
  session_id: id("sess"),
  title: z.string(),
  project: z.string(),
  from: z.string(),
  to: z.string().nullable(),
  note: z.string().nullable(),
  at: timestamp,
});

const dayActivity = z.object({
  day: z.iso.date(),
  user: z.string(),
  agent: z.string(),
  model: z.string().nullable(),
  requests: count,
  limits_hit: count,
  usage,
});

const totals = z.object({
  usage,
  by_user: z.array(z.object({ user: z.string(), usage })),
  by_agent: z.array(z.object({ agent: z.string(), usage })),
  by_model: z.array(z.object({ model: z.string().nullable(), usage })),
});

const activity = z.object({
  since: timestamp,
  sessions: z.array(sessionActivity).describe("The most recently active first"),
  more_sessions: count.describe("How many the limit left out. The days and totals include them"),
  waiting: z.array(waiting).describe("Handoffs that nobody has taken up. One to a named person is listed at any age"),
  days: z.array(dayActivity).describe("One row for each day, person, agent and model, oldest first"),
  totals,
  unindexed_events: count.describe("Events that the worker has yet to reach, and that are not counted"),
});

export type Usage = z.infer<typeof usage>;
export type SessionActivity = z.infer<typeof sessionActivity>;
export type DayActivity = z.infer<typeof dayActivity>;
export type Activity = z.infer<typeof activity>;

export const activityOperations = {
  activity: {
    summary: "Who worked on what since a time, how it stands, what waits for whom, and the tokens used",
    role: "reader",
    input: z.strictObject({
      since: timestamp,
      user: name.optional(),
      project: name.optional(),
      shared_only: sharedOnly,
      time_zone: name.refine(isTimeZone, "must be a time zone such as Europe/Berlin").default("UTC"),
      limit: z.number().int().min(1).max(1000).default(200),
    }),
    output: activity,
  },
} satisfies Record<string, OperationSchema>;

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}
