// What the user asked for, and which request opened the task in hand. That is told by what the agent then did.
import type { LogEvent } from "../events/event.ts";
import { cutStart } from "../text/cut.ts";
import { abridgeRequest } from "./abridge.ts";
import { insertInPlace, type Placed, type Quote } from "./quote.ts";
import { sentencesOf, wordCount } from "./sentences.ts";
import { holds, topicOf } from "./topic.ts";
import {
  ASSIGNS,
  BARE_COMMAND,
  CARRIES_ON,
  DECLINES,
  GIVES_UP,
  GREETING,
  INQUIRY,
  INSTRUCTS,
  NEW_GOAL,
  POINTS_BACK,
  PRINTED_FAULT,
  QUESTION,
  REPORTS_FAULT,
  RESUMES,
  SIDE_QUESTION,
  TURNS_AWAY,
} from "./wording.ts";

/**
 * A `brief` request, such as "go ahead", means nothing without what came before. An `aside` steers the work under way.
 * A `minor` one is a question or an errand, and a `full` one is any other.
 */
export type Weight = "brief" | "aside" | "minor" | "full";

export interface Request extends Placed {
  weight: Weight;
  /** The agent's question that it says no to. */
  declines: string | null;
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

/** How the user came to speak. */
export interface Moment {
  occasion: LogEvent<"message.user">["occasion"];
  /** The message is nothing but rules. */
  onlyRules: boolean;
  /** The reply that ended the turn before, or null if the agent was still at work. */
  reply: Quote | null;
  /** The agent was stopped, or its plan for the task is under way. */
  midTask: boolean;
}

const BRIEF_WORDS = 3;
const POINTING_WORDS = 10;
const MINOR_WORDS = 7;
const INQUIRY_WORDS = 40;
const QUESTION_CHARS = 160;
const CURRENT_CHARS = 12_000;
const EARLIER_CHARS = 700;
const MAX_EARLIER_CHARS = 14_000;
const MAX_REQUESTS = 60;

export function foldRequest(task: Task, said: Placed, moment: Moment): Request {
  const opensAtOnce =
    moment.occasion === "plan" || moment.occasion === "goal" || changesGoal(said.text, openerOf(task));
  const request = requestOf(
    task,
    said,
    opensAtOnce ? "full" : weightOf(said.text, steers(task, said.text, moment)),
    moment,
  );
  insertInPlace(task.requests, request);

  if (isTheFirst(task, request)) {
    if (task.opener === task.first) task.opener = request.position;
    task.first = request.position;
  } else if (opensAtOnce && request.place > (openerOf(task)?.place ?? 0)) open(task, request);
  else if (request === task.requests.at(-1)) {
    if (standsAlone(request)) task.candidate ??= request.position;
    else if (passesOverCandidate(task, request)) task.candidate = null;
  }
  thin(task);
  return request;
}

/** The agent has called a tool. Looking into a question in mid-task opens nothing, but changing files for it does. */
export function noteWork(task: Task, work: "call" | "edit" | "delivery"): void {
  const latest = task.requests.at(-1);
  if (latest && standsAlone(latest) && latest.position !== task.opener) task.candidate = latest.position;
  const candidate = task.requests.find(({ position }) => position === task.candidate);
  if (candidate && (work === "edit" || opensWithoutEdit(task, candidate))) open(task, candidate);
  if (work !== "call") task.progress = work === "edit" ? "edited" : "delivered";
}

function opensWithoutEdit(task: Task, { weight, text }: Request): boolean {
  if (weight === "full") return true;
  if (SIDE_QUESTION.test(text) || task.progress === "edited") return false;
  const opener = openerOf(task);
  return task.progress === "delivered" || !(opener?.weight === "full" || ASSIGNS.test(opener?.text ?? ""));
}

export function openerOf({ requests, opener }: Task): Request | undefined {
  return requests.find(({ position }) => position === opener);
}

/** The request that opened the task before, where the one in hand is too slight to be understood without it. */
export function leadUpOf(task: Task): Request | undefined {
  const opener = openerOf(task);
  if (!opener || wordCount(opener.text.slice(0, EARLIER_CHARS)) > POINTING_WORDS) return undefined;
  return task.requests.findLast(({ opened, place }) => opened && place < opener.place);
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

/** The same old requests are asked about at each new one, and the pattern is slow. */
const instructing = new WeakMap<Request, { text: string; answer: boolean }>();

export function instructs(request: Request): boolean {
  const { text, declines } = request;
  const known = instructing.get(request);
  if (known?.text === text) return known.answer;
  const answer = declines !== null || (INSTRUCTS.test(text) && !QUESTION.test(text));
  instructing.set(request, { text, answer });
  return answer;
}

function changesGoal(text: string, opener: Request | undefined): boolean {
  const givenUp = GIVES_UP.exec(text)?.slice(1).join(" ");
  return (
    NEW_GOAL.test(text) ||
    (givenUp !== undefined && holds(topicOf(sentencesOf(opener?.text ?? "")[0] ?? ""), topicOf(givenUp)))
  );
}

function requestOf(task: Task, said: Placed, weight: Weight, { reply }: Moment): Request {
  const saysNo = DECLINES.test(said.text) && !turnsAway(said.text);
  const question = (saysNo && sentencesOf(reply?.text ?? "").at(-1)) || "";
  const leans = (weight === "brief" || saysNo) && !said.text.startsWith("/");
  return {
    ...said,
    text: abridgeRequest(said.text, CURRENT_CHARS),
    weight,
    opened: false,
    declines: QUESTION.test(question) ? cutStart(question, QUESTION_CHARS) : null,
    // A "continue" after an interruption renews the approval before it.
    answers: leans ? (reply ?? task.requests.at(-1)?.answers ?? null) : null,
    whole: said.text.length <= CURRENT_CHARS,
  };
}

/** Nothing came before it, or only a greeting. */
function isTheFirst(task: Task, request: Request): boolean {
  const first = task.requests.find(({ position }) => position === task.first);
  if (!first || request.place < first.place) return true;
  const onlyGreeted =
    task.opener === task.first &&
    task.progress === "none" &&
    (GREETING.test(first.text) || BARE_COMMAND.test(first.text));
  return onlyGreeted && !(request.weight === "brief" && POINTS_BACK.test(request.text));
}

/** A command, a no and a "carry on" approve nothing that was proposed, and a passing remark is soon left behind. */
function passesOverCandidate({ requests, candidate }: Task, { text, weight }: Request): boolean {
  const proposed = requests.find(({ position }) => position === candidate);
  if (weight === "aside") return wordCount(proposed?.text ?? "") <= MINOR_WORDS;
  return text.startsWith("/") || DECLINES.test(text) || (RESUMES.test(text) && proposed?.weight === "minor");
}

function standsAlone({ weight }: Request): boolean {
  return weight === "minor" || weight === "full";
}

function steers(task: Task, text: string, { occasion, onlyRules, reply, midTask }: Moment): boolean {
  if (task.opener === null) return false;
  if (occasion !== undefined || onlyRules) return true;
  if (turnsAway(text)) return false;
  if (DECLINES.test(text) || CARRIES_ON.test(text)) return true;
  if (task.progress === "delivered") return false;
  // A fault in work that is not yet delivered belongs to that work, as does the answer to a question that it raised.
  if (task.progress === "edited") return midTask || reportsFault(text);
  return midTask || (task.requests.at(-1)?.position === task.opener && QUESTION.test(reply?.text ?? ""));
}

/** Pasted output counts unless an order for other work stands before it. */
function reportsFault(text: string): boolean {
  const isPasted = PRINTED_FAULT.test(text.slice(0, EARLIER_CHARS)) && !ASSIGNS.test(text);
  return isPasted || REPORTS_FAULT.test(text.slice(0, QUESTION_CHARS));
}

/** A short "never mind, use the old one" only steers. */
function turnsAway(text: string): boolean {
  return TURNS_AWAY.test(text) && wordCount(text.slice(0, EARLIER_CHARS)) > POINTING_WORDS;
}

function weightOf(text: string, isSteering: boolean): Weight {
  const words = wordCount(text.slice(0, EARLIER_CHARS));
  if (words <= BRIEF_WORDS || (words <= POINTING_WORDS && POINTS_BACK.test(text))) return "brief";
  if (isSteering) return "aside";
  const asks = QUESTION.test(text) || (words <= INQUIRY_WORDS && (INQUIRY.test(text) || SIDE_QUESTION.test(text)));
  return words <= MINOR_WORDS || asks ? "minor" : "full";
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
      older.find(({ weight, declines }) => weight === "brief" && !declines) ??
      older.slice(0, older.length / 2).find((each) => !each.opened && !instructs(each)) ??
      older[0];
    if (!spare) return;
    requests.splice(requests.indexOf(spare), 1);
    chars -= spare.text.length;
  }
}
