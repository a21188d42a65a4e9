import type { Checkpoint } from "../checkpoint/fold.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import { type Request, standingRequest } from "../checkpoint/requests.ts";
import { ownWordsOf } from "../checkpoint/sentences.ts";
import { isStruckOut } from "../checkpoint/strike-out.ts";

/** A request that is this much one rule is shown as the rule. */
const MOSTLY = 0.7;

export type RequestPart = "goal" | "earlier_requests" | "latest_request";
export type Asked = Record<RequestPart | "former_goal" | "in_reply_to", Quote[]>;

/** The part whose first item is the request being worked on. After a bare "go on", that is the one before. */
export function currentRequestPart({ requests }: Checkpoint): RequestPart {
  const standing = standingRequest(requests);
  if (standing?.position === requests.goal) return "goal";
  return standing === requests.list.at(-1) ? "latest_request" : "earlier_requests";
}

/** The user's requests, each under one part only. Of the earlier ones, those up to `since` are left out. */
export function askedOf({ requests, rules }: Checkpoint, since: number): Asked {
  const { list, goal, goalChanged } = requests;
  const latest = list.slice(-1).filter(({ position }) => position !== goal);
  const former = goalChanged ? list.slice(0, 1) : [];
  const standing = standingRequest(requests);
  const addsSomething = ({ position, text, nudge }: Request): boolean =>
    position > Math.max(since, goalChanged ? (goal ?? 0) : 0) &&
    !nudge &&
    ownWordsOf(text) !== "" &&
    !isStruckOut(text) &&
    !rules.some((rule) => rule.position === position && rule.text.length > text.length * MOSTLY);
  const earlier = list
    .filter((request) => request.position !== goal && !latest.includes(request) && !former.includes(request))
    .filter((request) => request === standing || addsSomething(request));
  return {
    goal: list.filter(({ position }) => position === goal).map(quoteOf),
    former_goal: former.map(quoteOf),
    earlier_requests: earlier
      .reverse()
      .map(({ position, text }) => ({ position, text: position === standing?.position ? text : ownWordsOf(text) })),
    in_reply_to: latest.flatMap(({ answers }) => answers ?? []).map(quoteOf),
    latest_request: latest.map(quoteOf),
  };
}
