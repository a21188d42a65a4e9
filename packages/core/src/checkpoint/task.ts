// What the user asked for, and which request opened the task in hand. That is told by what the agent then did.
import type { LogEvent } from "../events/event.ts";
import { abridgeRequest } from "./abridge.ts";
import { insertInPlace, type Placed, type Quote } from "./quote.ts";
import { sentencesOf, wordCount } from "./sentences.ts";
import { holds, topicOf } from "./topic.ts";
import { CARRIES_ON, GIVES_UP, GREETING, INSTRUCTS, NEW_GOAL, POINTS_BACK, QUESTION } from "./wording.ts";

/**
 * A `brief` request, such as "go ahead", means nothing without what came before. An `aside` steers the work under way.
 * A `minor` one is a question or an errand, and a `full` one is any other.
 */
export type Weight = "brief" | "aside" | "minor" | "full";

export interface Request extends Placed {
  weight: Weight;
  /** Whether it opened a task. */
  opened: boolean;
  /** The reply that a brief request answers. Only the latest request keeps it. */
  answers: Quote | null;
  /** Whether `text` is all of the message. */
  whole: boolean;
}

export interface Task {
  /** In the order in which they were said. */
  requests: Request[];
  /** The positions of the request that opened the task in hand, and of the one that opened the first task. */
  opener: number | null;
  first: number | null;
  /** The request that opens the next task, if work follows it. */
  candidate: number | null;
  progress: "none" | "edited" | "delivered";
}

/** How things stood when the user spoke. */
export interface Moment {
  /** The reply that ended the turn before, or null if the agent was still at work. */
  reply: Quote | null;
  /** The agent was stopped, or its plan for the task is under way. */
  midTask: boolean;
}

const BRIEF_WORDS = 3;
const POINTING_WORDS = 10;
const MINOR_WORDS = 7;
const CURRENT_CHARS = 12_000;
const EARLIER_CHARS = 700;
const MAX_EARLIER_CHARS = 14_000;
const MAX_REQUESTS = 60;

export function foldRequest(
  task: Task,
  said: Placed,
  { occasion, onlyRules }: { occasion: LogEvent<"message.user">["occasion"]; onlyRules: boolean },
  moment: Moment,
): Request {
  const before = task.requests.at(-1);
  const opensAtOnce = occasion === "plan" || occasion === "goal" || changesGoal(said.text, openerOf(task));
  const steers = occasion !== undefined || onlyRules || CARRIES_ON.test(said.text) || continuesTask(task, moment);
  const weight = opensAtOnce ? "full" : weightOf(said.text, steers);
  const request: Request = {
    ...said,
    text: abridgeRequest(said.text, CURRENT_CHARS),
    weight,
    opened: false,
    // A "continue" after an interruption renews the approval before it.
    answers: weight === "brief" && !said.text.startsWith("/") ? (moment.reply ?? before?.answers ?? null) : null,
    whole: said.text.length <= CURRENT_CHARS,
  };
  insertInPlace(task.requests, request);

  const opener = openerOf(task);
  if (!opener || said.place < (task.requests.find(({ position }) => position === task.first)?.place ?? 0)) {
    if (task.opener === task.first) task.opener = said.position;
    task.first = said.position;
  } else if (task.progress === "none" && task.opener === task.first && GREETING.test(opener.text)) {
    if (weight === "brief" && POINTS_BACK.test(said.text)) return request;
    request.weight = weightOf(said.text, false);
    task.opener = task.first = said.position;
  } else if (opensAtOnce && said.place > opener.place) open(task, request);
  else if (standsAlone(request) && request === task.requests.at(-1)) task.candidate ??= said.position;
  // A command approves nothing.
  else if (said.text.startsWith("/")) task.candidate = null;
  thin(task);
  return request;
}

/** The agent has called a tool. Looking into a question in mid-task opens nothing, but changing files for it does. */
export function noteWork(task: Task, work: "call" | "edit" | "delivery"): void {
  const latest = task.requests.at(-1);
  if (latest && standsAlone(latest) && latest.position !== task.opener) task.candidate = latest.position;
  const candidate = task.requests.find(({ position }) => position === task.candidate);
  const nothingInHand =
    task.progress === "delivered" || (task.progress === "none" && openerOf(task)?.weight !== "full");
  if (candidate && (work === "edit" || nothingInHand || candidate.weight === "full")) open(task, candidate);
  if (work !== "call") task.progress = work === "edit" ? "edited" : "delivered";
}

export function openerOf({ requests, opener }: Task): Request | undefined {
  return requests.find(({ position }) => position === opener);
}

/** The latest request that says what it wants: a bare "go on" does not. */
export function standingRequest(task: Task): Request | undefined {
  return task.requests.findLast(({ weight, position }) => weight !== "brief" || position === task.opener);
}

function open(task: Task, request: Request): void {
  request.opened = true;
  task.opener = request.position;
  task.candidate = null;
  task.progress = "none";
}

function changesGoal(text: string, opener: Request | undefined): boolean {
  const givenUp = GIVES_UP.exec(text)?.slice(1).join(" ");
  return (
    NEW_GOAL.test(text) ||
    (givenUp !== undefined && holds(topicOf(sentencesOf(opener?.text ?? "")[0] ?? ""), topicOf(givenUp)))
  );
}

function standsAlone({ weight }: Request): boolean {
  return weight === "minor" || weight === "full";
}

/** An answer to the agent's question, before it has changed anything, belongs to the task that raised it. */
function continuesTask(task: Task, { reply, midTask }: Moment): boolean {
  if (task.progress === "delivered" || task.opener === null) return false;
  const answers = task.progress === "none" && task.requests.at(-1)?.position === task.opener;
  return midTask || (answers && QUESTION.test(reply?.text ?? ""));
}

function weightOf(text: string, steers: boolean): Weight {
  const words = wordCount(text.slice(0, EARLIER_CHARS));
  if (words <= BRIEF_WORDS || (words <= POINTING_WORDS && POINTS_BACK.test(text))) return "brief";
  if (steers) return "aside";
  return words <= MINOR_WORDS || QUESTION.test(text) ? "minor" : "full";
}

/** Brief requests go first, then the oldest that give no instruction. */
function thin(task: Task): void {
  const { requests } = task;
  const latest = requests.at(-1);
  const current = [task.opener, task.candidate, latest?.position, standingRequest(task)?.position];
  const earlier = requests.filter(({ position }) => !current.includes(position));
  for (const request of requests) if (request !== latest) request.answers = null;
  for (const request of earlier) {
    const chars = request.position === task.first ? 3 * EARLIER_CHARS : EARLIER_CHARS;
    request.whole &&= request.text.length <= chars;
    request.text = abridgeRequest(request.text, chars);
  }
  let chars = earlier.reduce((sum, { text }) => sum + text.length, 0);
  while (requests.length > MAX_REQUESTS || chars > MAX_EARLIER_CHARS) {
    const older = requests.filter((each) => earlier.includes(each) && each.position !== task.first);
    const spare =
      older.find(({ weight }) => weight === "brief") ??
      older.slice(0, older.length / 2).find(({ text }) => !INSTRUCTS.test(text)) ??
      older[0];
    if (!spare) return;
    requests.splice(requests.indexOf(spare), 1);
    chars -= spare.text.length;
  }
}
