import { isCheck } from "../checkpoint/checks.ts";
import { invocationsOf } from "../checkpoint/commands.ts";
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Item } from "../checkpoint/item.ts";
import { isOpen, type PlanStep } from "../checkpoint/plan.ts";
import { sentencesOf } from "../checkpoint/sentences.ts";
import type { KeptStep } from "../checkpoint/steps.ts";
import { standingRequest } from "../checkpoint/task.ts";
import { QUESTION } from "../checkpoint/wording.ts";
import type { SessionStatus } from "../events/fields.ts";
import { cutText, ELLIPSIS } from "../text/cut.ts";
import type { ItemView } from "../wire/checkpoint-view.ts";
import type { Lists } from "./entries.ts";
import { editedSince, isCurrentFailure, isCurrentPlan, turnHasEnded } from "./standing.ts";

const COMMAND_CHARS = 80;
const SENTENCE_CHARS = 240;

/** The most pressing first. What was stated is given word for word, and goes last once the user has asked for more. */
export function nextActionsOf(
  checkpoint: Checkpoint,
  status: SessionStatus,
  view: (item: Item) => ItemView,
  standAlone: boolean,
): Lists<"next_actions" | "noted_actions"> {
  const asked = standingRequest(checkpoint.task);
  const noted = checkpoint.notes.nextActions.map((action) =>
    view({ ...action, outdatedAt: asked && asked.place > action.position ? asked.position : null }),
  );
  const fresh = noted.filter((action) => !action.outdated_at);
  const derived =
    status === "completed"
      ? ["The session is marked completed. Ask the user before doing more."]
      : [
          openQuestion(checkpoint) ??
            planItem(checkpoint, standAlone) ??
            (fresh.length > 0 ? null : fromLastExchange(checkpoint, standAlone)),
          unreturnedCalls(checkpoint),
          failingCheck(checkpoint),
        ].filter((action) => action !== null);
  const lead = ({ id, text }: ItemView): string => (standAlone ? text : `[${id}] ${text}`);
  const outdated = noted
    .filter((action) => action.outdated_at)
    .map((action) => `If it still applies (noted at #${action.position}, before the latest request): ${lead(action)}`);
  return { next_actions: [...fresh.map(lead), ...derived, ...outdated], noted_actions: standAlone ? noted : [] };
}

/** The open item to work on, unless the user has asked for something since, or the agent has reported back. */
export function planStepInHand(checkpoint: Checkpoint): PlanStep | undefined {
  const { plan, task } = checkpoint;
  const askedSince = plan.movedAt < (standingRequest(task)?.place ?? 0);
  if (askedSince || !isCurrentPlan(checkpoint) || turnHasEnded(checkpoint)) return undefined;
  return plan.steps.find(({ status }) => status === "in_progress") ?? plan.steps.find(isOpen);
}

function planItem(checkpoint: Checkpoint, standAlone: boolean): string | null {
  const step = planStepInHand(checkpoint);
  if (!step) return null;
  const name = standAlone ? `(#${step.position})` : `[${step.id}]`;
  return `${step.status === "in_progress" ? "Finish" : "Start"} the plan item ${name}: ${step.text}`;
}

/** Says how the record ends, and leaves what the words mean to the reader. */
function fromLastExchange(checkpoint: Checkpoint, standAlone: boolean): string | null {
  const { steps, task, plan, runs } = checkpoint;
  const [last, latest] = [steps.at(-1), task.requests.at(-1)];
  if (!last) return null;
  const request = requestInHand(checkpoint);
  if (last.position === latest?.position) return `Act on ${request}. No work on it is recorded yet.`;
  const reply = steps.findLast(({ role, place }) => role === "assistant" && place > (latest?.place ?? 0));
  const closing = reply ? closingOf(reply) : "";
  const quote = standAlone && closing !== "" ? ` The agent last said (#${reply?.position}): "${closing}"` : "";
  if (!turnHasEnded(checkpoint)) return `Carry on with ${request}, from #${last.position}.${quote}`;
  if (QUESTION.test(closing)) return `Get the user's answer to the agent's question (#${last.position}): "${closing}"`;
  if (runs.list.at(-1)?.status === "running" && !last.text.includes("\n")) {
    return `Carry on with ${request}, unless the reply at #${last.position} settles it.${quote}`;
  }
  const unticked = isCurrentPlan(checkpoint) && plan.steps.some(isOpen) ? ", and check it against the plan" : "";
  return `The agent ended its turn at #${last.position}. Do what that reply leaves open${unticked}; if nothing, ask the user.${quote}`;
}

function requestInHand({ task }: Checkpoint): string {
  const latest = task.requests.at(-1);
  if (!latest) return "the task";
  if (latest.answers && !QUESTION.test(latest.text))
    return `the user's answer (#${latest.position}) to the reply at #${latest.answers.position}`;
  return `${latest.position === task.opener ? "the request" : "the latest request"} (#${latest.position})`;
}

function closingOf({ text }: KeptStep): string {
  return cutText(sentencesOf(text).at(-1) ?? "", SENTENCE_CHARS);
}

function openQuestion({ steps }: Checkpoint): string | null {
  const last = steps.at(-1);
  if (last?.does !== "ask" || last.result) return null;
  return `The agent was waiting for an answer (#${last.position}), so ${last.text}`;
}

/** The commands and edits that were under way when the record ends. */
function unreturnedCalls({ steps }: Checkpoint): string | null {
  const sinceTalk = steps.slice(steps.findLastIndex(({ role }) => role !== "tool") + 1);
  const calls = sinceTalk.filter(({ does, result }) => !result && does !== "lookup" && does !== "ask");
  const places = calls.map(({ position }) => `#${position}`).join(", ");
  if (calls.length > 1) return `The calls at ${places} have no recorded result. Check whether they took effect.`;
  return places === "" ? null : `The call at ${places} has no recorded result. Check whether it took effect.`;
}

/** A failure from before the latest request is listed, but is nobody's next step. */
function failingCheck(checkpoint: Checkpoint): string | null {
  const failure = checkpoint.checks.failures.findLast((each) => isCheck(each) && isCurrentFailure(checkpoint, each));
  if (!failure || failure.position < (standingRequest(checkpoint.task)?.place ?? 0)) return null;
  const command = `\`${briefly(failure.text)}\``;
  return editedSince(checkpoint, failure)
    ? `Run ${command} again: it failed (#${failure.position}) before the latest edits.`
    : `Fix what makes ${command} fail (#${failure.position}).`;
}

/** A long command line is named by its checks, and not by what prepares for them. */
function briefly(command: string): string {
  if (command.length <= COMMAND_CHARS) return command;
  const checks = invocationsOf(command).filter(({ kind }) => kind === "check");
  const start = command.indexOf(checks[0]?.text ?? "");
  return cutText(start > 0 ? `${ELLIPSIS} ${command.slice(start)}` : command, COMMAND_CHARS);
}
