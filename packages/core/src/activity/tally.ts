// What events add to the record of activity. Each counts by itself, so any division into batches gives the same sums.
import { gistOfCommand } from "../checkpoint/command-gist.ts";
import { invocationsOf } from "../checkpoint/commands.ts";
import { filesWrittenBy } from "../checkpoint/files.ts";
import { GREETING, QUESTION } from "../checkpoint/wording.ts";
import type { EventType, LogEvent, RunFact } from "../events/event.ts";
import { intentOf } from "../events/intent.ts";
import { activityTime } from "../session/session.ts";

export const COUNTS = [
  "requests",
  "replies",
  // Changes, and whatever else shows that there is more in hand than a question.
  "changes",
  "limits_hit",
  "input_tokens",
  "output_tokens",
  "cache_read_tokens",
  "cache_write_tokens",
  // Billionths of a dollar, since sums of fractions would depend on their order.
  "cost_nanos",
] as const;

export type Counts = Record<(typeof COUNTS)[number], number>;

/** What one person did in one minute of a run. `run_id` and `model` are empty where there is none. */
export interface Tally extends Counts {
  minute: string;
  run_id: string;
  author: string;
  model: string;
  last_at: string;
}

export const NANOS_PER_USD = 1e9;

/** Looking after a session is not working on it. */
const UPKEEP = /^(?:erasure|lease|session\.(?:moved|sealed|transferred|visibility_changed)|branch\.switched)/;
/** Whoever does one of these has more in hand than a question. */
const MARKS_A_TASK: readonly EventType[] = [
  "plan.updated",
  "plan.approved",
  "checkpoint.noted",
  "handoff.offered",
  "artifact.added",
  "snapshot.saved",
];
const ASKS = /^(?:please )?(?:what|why|how|where|which|who|explain|describe|summari[sz]e|tell me|show me)\b|[?？] /i;
const QUESTION_CHARS = 2000;
const COMMAND_CHARS = 2000;

export function tallyEvents(events: readonly LogEvent[]): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const event of events) {
    if (UPKEEP.test(event.type)) continue;
    const last_at = activityTime(event);
    const [minute, run_id, author] = [`${last_at.slice(0, 16)}Z`, event.run_id ?? "", event.author];
    const model = (event.type === "usage.reported" && event.model) || "";
    const key = `${minute}\n${run_id}\n${author}\n${model}`;
    const tally = tallies.get(key) ?? { minute, run_id, author, model, last_at, ...noCounts() };
    tallies.set(key, tally);
    if (last_at > tally.last_at) tally.last_at = last_at;
    addCounts(tally, countsOf(event));
  }
  return [...tallies.values()];
}

export function noCounts(): Counts {
  return Object.fromEntries(COUNTS.map((name) => [name, 0])) as Counts;
}

export function addCounts(sum: Counts, more: Partial<Counts>): Counts {
  for (const name of COUNTS) sum[name] += more[name] ?? 0;
  return sum;
}

/** One question, which was answered and changed nothing. */
export function isChat({ requests, replies, changes }: Counts): boolean {
  return requests === 1 && replies > 0 && changes === 0;
}

export function countsOf(event: LogEvent | RunFact): Partial<Counts> {
  switch (event.type) {
    case "message.user":
      return { requests: 1, changes: Number(!isQuestion(event.text)) };
    case "message.assistant":
      return { replies: Number((event.status ?? "completed") === "completed") };
    case "tool.called":
      return { changes: Number(mayChange(event)) };
    case "usage.reported":
      return {
        ...event,
        cost_nanos: Math.round(Math.min((event.cost_usd ?? 0) * NANOS_PER_USD, Number.MAX_SAFE_INTEGER)),
      };
    case "run.finished":
      return { limits_hit: Number(event.stop_reason === "usage_limit") };
    default:
      return { changes: Number(MARKS_A_TASK.includes(event.type)) };
  }
}

/** An instruction is a task even while nothing has come of it. */
function isQuestion(text: string): boolean {
  const start = text.slice(0, QUESTION_CHARS).trim();
  return ASKS.test(start) || GREETING.test(start) || start.split("\n").some((line) => QUESTION.test(line));
}

function mayChange(call: LogEvent<"tool.called"> | RunFact<"tool.called">): boolean {
  const intent = intentOf(call);
  if (intent?.kind !== "shell") return intent?.kind === "edit";
  const gist = gistOfCommand(intent.command.slice(0, COMMAND_CHARS), null);
  return filesWrittenBy(gist).length > 0 || invocationsOf(gist).some(({ kind }) => kind === "other");
}
