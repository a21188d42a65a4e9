// What the user asked for. Only a user's message is ever passed to this file.
import { cutMiddle, cutStart, oneLine } from "../text/cut.ts";
import type { Quote } from "./quote.ts";
import { anyOf, sentencesOf } from "./sentences.ts";
import { overlap, topicOf } from "./topic.ts";

export interface Request extends Quote {
  /** The end of the reply before it, when the request makes no sense alone. */
  answers: Quote | null;
  /** It only says to go on, so whatever was to be done still is. */
  nudge: boolean;
  /** Whether `text` is all of the message. */
  whole: boolean;
}

export interface Requests {
  /** Oldest first: the very first, the goal, and the latest ones. */
  list: Request[];
  /** The position of the one that set the present goal. */
  goal: number | null;
  /** Whether the user has put another goal in the first one's place. */
  goalChanged: boolean;
}

const MAX_REQUESTS = 16;
const CURRENT_CHARS = 6000;
const EARLIER_CHARS = 400;
const ANSWERED_CHARS = 3000;
/** A request this short leans on what was said before it. */
const SHORT_CHARS = 30;
const LEANING_CHARS = 100;

const NUDGE_WORD =
  /\b(?:yes|yeah|yep|ok(?:ay)?|sure|please|thanks?|you|great|good|just|go|on|ahead|continue|carry|keep|going|proceed|resume|do|it|until|done|the|task|work|from|where|left|off|and)\b|好的?|是的?|可以|继续|请|吧|行|嗯|对|谢谢|[\s\p{P}]/giu;
const LEANS = anyOf(
  /^(?:yes|yeah|yep|no|nope|ok(?:ay)?|sure|fine|sounds good|agreed|option \w|the (?:first|second|third|last))\b/u,
  /\b(?:(?:do|fix|try|apply) (?:it|that|this|them|those|both|all)|go ahead)\b/u,
  /^(?:好|是|对|行|可以|不用|不行|就这|就按|按你|第[一二三]|方案)/u,
);
const OPENER = /^(?:\/[\w:-]{1,40}|(?:hi|hello|hey|你好|您好|在吗)(?: \w{1,12})?[\s\p{P}]{0,3})$/iu;
const NEW_GOAL = anyOf(
  /(?:^|[.,:!] |\b(?:the|our|your) )(?:new|different) (?:goal|task|objective)(?: is\b| now\b|[:,.])/u,
  /\b(?:change of (?:plans?|direction)|goal (?:is now|has changed))\b/u,
  /新的?(?:目标|任务)[是：:，]|换个(?:任务|目标|方向)|(?:目标|任务)(?:改为|改成|变了|变成)|计划有变|改变计划|改做/u,
);
/** This changes the goal only if what it gives up is the goal, and not one way to reach it. */
const GIVES_UP =
  /\b(?:forget|scrap|drop|abandon|stop working on) ([^.,;]{1,60})[.,;].{0,100}\b(?:instead|(?:i|we) (?:now )?(?:want|need)|let.s)\b|(?:不做|别做|放弃)([^，。]{1,30})[，。]|([^，。]{1,30})不做了/iu;

/** Records a request, and says how it bears on the work so far. */
export function foldRequest(
  requests: Requests,
  said: Quote,
  replyBefore: Quote | null,
): "nudge" | "request" | "new_goal" {
  const opening = oneLine(said.text.slice(0, 300));
  const nudge = said.text.length < LEANING_CHARS && opening.replace(NUDGE_WORD, "") === "";
  const leans = nudge || widthOf(opening) < SHORT_CHARS || (opening.length < LEANING_CHARS && LEANS.test(opening));
  const answers =
    leans && replyBefore ? { position: replyBefore.position, text: cutStart(replyBefore.text, ANSWERED_CHARS) } : null;

  const goal = requests.list.find(({ position }) => position === requests.goal);
  const changes = goal !== undefined && (NEW_GOAL.test(opening) || givesUp(goal, opening));
  if (!goal || changes || (!nudge && (goal.nudge || OPENER.test(goal.text)))) requests.goal = said.position;
  requests.goalChanged ||= changes;

  if (requests.list.length > 1 && requests.list.at(-1)?.nudge && nudge) requests.list.pop();
  requests.list.push({
    position: said.position,
    text: cutMiddle(said.text, CURRENT_CHARS),
    answers,
    nudge,
    whole: said.text.length <= CURRENT_CHARS,
  });
  thin(requests);
  if (changes) return "new_goal";
  return nudge ? "nudge" : "request";
}

/** The latest request that asks for something: a bare "go on" is not one. */
export function standingRequest({ list }: Requests): Request | undefined {
  return list.findLast(({ nudge }) => !nudge) ?? list.at(-1);
}

function givesUp(goal: Request, opening: string): boolean {
  const abandoned = GIVES_UP.exec(opening)?.slice(1).join(" ");
  return abandoned !== undefined && overlap(topicOf(abandoned), topicOf(sentencesOf(goal.text)[0] ?? "")) > 0.5;
}

function thin(requests: Requests): void {
  const { list, goal } = requests;
  const current = [goal, list.at(-1)?.position, standingRequest(requests)?.position];
  const earlier = list.filter(({ position }) => !current.includes(position));
  for (const request of earlier) {
    request.whole &&= request.text.length <= EARLIER_CHARS;
    request.text = cutMiddle(request.text, EARLIER_CHARS);
    request.answers = null;
  }
  const spare = earlier.find(({ nudge }) => nudge) ?? earlier.find((request) => request !== list[0]);
  if (list.length > MAX_REQUESTS && spare) list.splice(list.indexOf(spare), 1);
}

/** A Chinese character says about as much as three letters. */
function widthOf(text: string): number {
  return text.length + 2 * (text.match(/\p{sc=Han}/gu)?.length ?? 0);
}
