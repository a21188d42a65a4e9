import type { Checkpoint } from "../checkpoint/fold.ts";
import type { Step } from "../checkpoint/steps.ts";
import { cutText, oneLine } from "../text/cut.ts";
import type { RecentStep } from "../wire/checkpoint-view.ts";
import type { Entry, Group } from "./contents.ts";
import { markWithdrawn, type Requests } from "./requests.ts";
import { isCurrentRule } from "./standing.ts";

/** Where parts stand alone, a message this short is repeated and not pointed to. */
const WORTH_REPEATING_CHARS = 200;
const LOOKUP_CHARS = 120;
/** These many of the latest replies show what the agent was about, even where they only narrate. */
const LATEST_REPLIES = 6;

/** The steps from the newest back. A message that another part quotes is only pointed to. */
export function recentOf(checkpoint: Checkpoint, requests: Requests, partsStandAlone: boolean): Entry<"recent">[] {
  const { steps } = checkpoint;
  const pointers = new Map<number | undefined, string>([
    ...checkpoint.rules
      .filter((rule) => isCurrentRule(checkpoint, rule) && steps.some(({ text }) => text === rule.text))
      .map(({ position, id }) => [position, `(the rule ${id})`] as const),
    [requests.former_goal[0]?.item.position, "(the first request, above)"],
    [requests.in_reply_to[0]?.item.position, "(the reply quoted above)"],
    [requests.latest_request[0]?.item.position, "(the latest request)"],
    [requests.goal[0]?.item.position, "(the goal)"],
  ]);
  const messages = steps.filter(({ role }) => role !== "tool");
  const latest = messages.filter(({ role }) => role === "assistant").slice(-LATEST_REPLIES);
  const lastTalkAt = messages.at(-1)?.place ?? 0;
  const { checks, git } = checkpoint;
  const shownApart = new Set(
    [checks.passed, ...checks.failures, ...checks.refused, ...git.commits].map((each) => each?.position ?? 0),
  );
  const groupOf = (step: Step): Group => {
    if (step.does === "lookup") return "lookup";
    if (step.role === "tool")
      return step.place > lastTalkAt && !shownApart.has(step.result?.position ?? -1) ? "last_action" : "action";
    const endsTurn = messages[messages.indexOf(step) + 1]?.role !== "assistant";
    return step.role === "user" || endsTurn || latest.includes(step) ? "talk" : "narration";
  };
  const textOf = (step: Step): string => {
    if (step.does === "lookup") return cutText(step.text, LOOKUP_CHARS);
    const isLong = step.text.length > (partsStandAlone ? WORTH_REPEATING_CHARS : 0);
    return (isLong && pointers.get(step.position)) || markWithdrawn(checkpoint, step).text;
  };
  return steps
    .filter((step, index) => !isRepeated(step, steps.slice(index + 1, index + 4)))
    .map((step) => ({ item: itemOf(step, textOf(step)), place: step.place, group: groupOf(step) }))
    .reverse();
}

/** Polling, or one edit after another to the same file. */
function isRepeated(step: Step, later: Step[]): boolean {
  const isDull = step.role === "tool" && step.result?.outcome !== "failed" && !step.result?.output;
  return isDull && later.some(({ text }) => oneLine(text) === step.text);
}

function itemOf({ position, role, partial, result }: Step, text: string): RecentStep {
  const item: RecentStep = { position, text, role };
  if (partial) item.status = "partial";
  if (role === "tool" && !result) item.status = "no_result";
  if (result && result.outcome !== "passed" && result.outcome !== "unknown") item.status = result.outcome;
  if (result?.exitCode) item.exit_code = result.exitCode;
  if (result?.output) item.output = result.output;
  return item;
}
