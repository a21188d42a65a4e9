import type { Checkpoint } from "../checkpoint/fold.ts";
import { isOpen, type PlanStep } from "../checkpoint/plan.ts";
import { type Requests, standingRequest } from "../checkpoint/requests.ts";
import { anyOf, isQuestion, sentencesOf } from "../checkpoint/sentences.ts";
import type { SessionStatus } from "../events/fields.ts";
import { cutText } from "../text/cut.ts";
import { currentFailures } from "./checks.ts";

const COMMAND_CHARS = 80;
const SENTENCE_CHARS = 240;
/** An agent says what it is about to do at the end of a reply. */
const CLOSING_SENTENCES = 3;

const INTENT = anyOf(
  /\b(?:let me(?! know)|let.s|i.ll|i will|i.m (?:now )?\w+ing|i (?:still )?need to|next(?: step)?s?[,: ]|remaining|todo)\b|^(?:now|next)\b/u,
  /(?<!\b(?:nothing|no \w+) )\b(?:is|are) left\b|(?<!\bnothing )\b(?:remains? to|still to do)\b/u,
  /还剩|接下来|下一步|现在我|我将|我会|让我|我来|还需要|待办/u,
);
const OFFER = /\bif you(?:.d)? (?:want|like|prefer)\b|\bwant me to\b|如果你?(?:需要|愿意)/iu;

/** The most pressing first. A noted action is given word for word, until a later request outdates it. */
export function nextActionsOf(checkpoint: Checkpoint, status: SessionStatus): string[] {
  const askedAt = standingRequest(checkpoint.requests)?.position ?? 0;
  const { nextActions } = checkpoint.notes;
  const noted = nextActions.filter(({ position }) => position > askedAt).map(({ text }) => text);
  const outdated = nextActions
    .filter(({ position }) => position < askedAt)
    .map(({ text, position }) => `If it still applies (noted at #${position}, before the latest request): ${text}`);
  if (status === "completed") return [...noted, "The session is marked completed. Ask the user before doing more."];

  const step = currentPlanStep(checkpoint);
  const planned =
    step && `${step.status === "in_progress" ? "Finish" : "Start"} the plan item (#${step.position}): ${step.text}`;
  const lead = noted.length > 0 ? [...noted, planned] : [planned ?? fromLastExchange(checkpoint, askedAt)];
  return [...lead, unreturnedCall(checkpoint), failingCommand(checkpoint, askedAt), ...outdated].filter(
    (action) => typeof action === "string",
  );
}

/** The open item to work on, unless the user has asked for something since the plan last moved. */
export function currentPlanStep({ plan, requests }: Checkpoint): PlanStep | undefined {
  const askedAt = standingRequest(requests)?.position ?? 0;
  if (!plan.some(({ position }) => position > askedAt)) return undefined;
  return plan.find(({ status }) => status === "in_progress") ?? plan.find(isOpen);
}

function fromLastExchange(checkpoint: Checkpoint, askedAt: number): string | null {
  const { steps, reply, requests, runs, plan } = checkpoint;
  const last = steps.at(-1);
  if (!last) return null;
  const { position, name } = requestInHand(requests, askedAt);
  const fromLastStep = `Carry on with ${name}, from the last step (#${last.position}).`;
  if (last.position === position) return `Act on ${name}. No work on it is recorded yet.`;
  if (!reply || reply.position < position || last.role === "user") return fromLastStep;

  const closing = closingOf(reply.text);
  const quote = (sentence: string): string => `(#${reply.position}): "${cutText(sentence, SENTENCE_CHARS)}"`;
  const ended = last.position === reply.position && !last.partial;
  const question = closing.findLast(asksTheUser);
  if (ended && question) return `Get the user's answer to the agent's question ${quote(question)}`;
  const intent = reply.text.endsWith(":") ? closing.at(-1) : closing.findLast(announcesAStep);
  if (intent && ended) return `Take up the step that the agent named ${quote(intent)}`;
  if (intent) return `Carry on with ${name}. The agent last said ${quote(intent)}`;
  const status = runs.list.at(-1)?.status;
  if (!ended || status === "partial") return fromLastStep;
  if (status === "completed" && !plan.some(isOpen) && currentFailures(checkpoint).length === 0) {
    return `Nothing is open: the agent answered ${name} at #${reply.position}. Ask the user what comes next.`;
  }
  return `Check whether the reply at #${reply.position} settles ${name}. It names no next step.`;
}

/** A bare "yes" is the request in hand when it answers a question, and otherwise only renews the one before. */
function requestInHand({ list, goal }: Requests, askedAt: number): { position: number; name: string } {
  const { position = 0, nudge, answers } = list.at(-1) ?? {};
  if (nudge && answers && closingOf(answers.text).some(asksTheUser)) {
    return { position, name: `what the user agreed to (#${position})` };
  }
  if (askedAt === 0) return { position: 0, name: "the task" };
  const name = askedAt === position ? "the latest request" : "the request";
  return { position: askedAt, name: `${askedAt === goal ? "the goal" : name} (#${askedAt})` };
}

function closingOf(reply: string): string[] {
  return sentencesOf(reply).slice(-CLOSING_SENTENCES);
}

/** A sentence that ends in a colon only leads in to the lines after it. */
function announcesAStep(sentence: string): boolean {
  return INTENT.test(sentence) && !sentence.endsWith(":");
}

function asksTheUser(sentence: string): boolean {
  return isQuestion(sentence) || OFFER.test(sentence);
}

/** A command or an edit that was under way when the record ends. */
function unreturnedCall({ openCalls, steps }: Checkpoint): string | null {
  const lastMessageAt = steps.findLast(({ role }) => role !== "tool")?.position ?? 0;
  const call = openCalls.findLast(
    ({ kind, lookup, position }) => position > lastMessageAt && !lookup && (kind === "shell" || kind === "edit"),
  );
  return call ? `The call at #${call.position} has no recorded result. Check whether it took effect.` : null;
}

/** A failure from before both the latest request and the latest edit is listed, but is nobody's next step. */
function failingCommand(checkpoint: Checkpoint, askedAt: number): string | null {
  const { files } = checkpoint;
  const failure = currentFailures(checkpoint).at(-1);
  if (!failure) return null;
  const command = `\`${cutText(failure.text, COMMAND_CHARS)}\``;
  const editedSince = (files.changed.at(-1)?.position ?? 0) > failure.position;
  if (!editedSince) return `Fix what makes ${command} fail (#${failure.position}).`;
  return failure.position > askedAt
    ? `Run ${command} again: it failed (#${failure.position}) before the latest edits.`
    : null;
}
