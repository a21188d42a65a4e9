import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import { withoutLastSentence } from "../checkpoint/abridge.ts";
import type { KeptStep } from "../checkpoint/steps.ts";
import { openerOf } from "../checkpoint/task.ts";
import { cutText } from "../text/cut.ts";
import type { RecentStep } from "../wire/checkpoint-view.ts";
import type { PacketEntry, Group } from "./entries.ts";
import { markWithdrawn, type Requests } from "./requests.ts";
import { isCurrentRule, isSpentRule } from "./standing.ts";

/** Where parts stand alone, a message this short is repeated and not pointed to. */
const WORTH_REPEATING_CHARS = 200;
/** However far back it is, this much of a user's message is not cut. */
const USERS_WORDS_TOKENS = 90;
const LOOKUP_CHARS = 120;
/** These many of the last turn's replies show what the agent was about, even where they only narrate. */
const LATEST_REPLIES = 2;
/** A call is not shown if it comes again within this many steps. */
const REPEAT_WITHIN = 3;

/** The steps from the newest back. A message that another part quotes is only pointed to. */
export function recentOf(
  checkpoint: Checkpoint,
  requests: Requests,
  partsStandAlone: boolean,
): PacketEntry<"recent">[] {
  const { steps } = checkpoint;
  const pointers = pointersOf(checkpoint, requests);
  const groupOf = grouping(checkpoint);
  const lastReply = steps.findLast(({ role }) => role === "assistant")?.place ?? 0;
  const entryOf = (step: KeptStep): PacketEntry<"recent"> => {
    const group = groupOf(step);
    const pointer =
      partsStandAlone && step.text.length <= WORTH_REPEATING_CHARS ? undefined : pointers.get(step.position);
    const words = step.does === "lookup" ? cutText(step.text, LOOKUP_CHARS) : markWithdrawn(checkpoint, step).text;
    const item = itemOf(step, pointer ?? words);
    // Some look-ups, such as a model's own web search, never record a result, and the agent has gone on with it.
    if (item.status === "no_result" && step.does === "lookup" && step.place < lastReply) delete item.status;
    if (group === "finding")
      return { item, place: step.place, group: "main", gist: { ...item, text: withoutLastSentence(item.text) } };
    return { item, place: step.place, group, deserves: step.role === "user" ? USERS_WORDS_TOKENS : undefined };
  };
  return steps
    .filter((step, index) => !isRepeated(step, steps.slice(index + 1, index + 1 + REPEAT_WITHIN)))
    .filter((step, index) => index > 0 || partsStandAlone || !pointers.has(step.position))
    .map(entryOf)
    .reverse();
}

function pointersOf(checkpoint: Checkpoint, requests: Requests): Map<number | undefined, string> {
  const wholeRules = checkpoint.rules.filter(
    (rule) =>
      isCurrentRule(checkpoint, rule) &&
      !isSpentRule(checkpoint, rule) &&
      checkpoint.steps.some(({ text }) => text === rule.text),
  );
  return new Map([
    ...wholeRules.map(({ position, id }) => [position, `(the rule ${id})`] as const),
    [checkpoint.opening?.position, "(quoted above)"],
    [requests.former_goal[0]?.item.position, "(the first request)"],
    [requests.in_reply_to[0]?.item.position, "(the reply quoted above)"],
    [requests.latest_request[0]?.item.position, "(the latest request)"],
    [requests.goal[0]?.item.position, "(the goal)"],
  ]);
}

/**
 * The talk is what the user said, and what ended each turn. In mid-turn an agent says what it found, and then what it
 * will do, which the calls after it show.
 */
function grouping({ steps, checks, git, task }: Checkpoint): (step: KeptStep) => Group | "finding" {
  const messages = steps.filter(({ role }) => role !== "tool");
  const lastTurn = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
  const talk = new Set(lastTurn.slice(-LATEST_REPLIES));
  for (const [index, step] of messages.entries()) {
    if (step.role === "user" || messages[index + 1]?.role !== "assistant") talk.add(step);
  }
  const shownApart = [checks.passed, ...checks.failures, ...checks.refused, ...git.commits].map(
    (each) => each?.position,
  );
  const from = openerOf(task)?.place ?? 0;
  return (step) => {
    if (talk.has(step)) return "main";
    if (step.role !== "tool")
      return step.place >= from && withoutLastSentence(step.text) !== step.text ? "finding" : "minor";
    if (step.does === "lookup" && step !== steps.at(-1)) return "lookup";
    const isLast = step.place > (messages.at(-1)?.place ?? 0) && !shownApart.includes(step.result?.position ?? -1);
    // Until the agent speaks again, a subagent's report is the only account of what is being worked on.
    if (isLast && step.does === "delegate" && step.result?.output) return "main";
    return isLast ? "last_action" : "action";
  };
}

/** Polling, or one edit after another to the same file. */
function isRepeated(step: KeptStep, later: KeptStep[]): boolean {
  const isDull = step.role === "tool" && step.result?.outcome !== "failed" && !step.result?.output;
  return isDull && later.some(({ text }) => text === step.text);
}

function itemOf({ position, role, partial, result }: KeptStep, text: string): RecentStep {
  const item: RecentStep = { position, text, role };
  if (partial) item.status = "partial";
  if (role === "tool" && !result) item.status = "no_result";
  if (result && result.outcome !== "passed" && result.outcome !== "unknown") item.status = result.outcome;
  if (result?.exitCode) item.exit_code = result.exitCode;
  if (result?.output) item.output = result.output;
  return item;
}
