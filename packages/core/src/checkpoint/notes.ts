// What was said on purpose for whoever comes next, with `checkpoint`. It outranks what is derived.
import type { LogEvent } from "../events/event.ts";
import { cutMiddle, cutText } from "../text/cut.ts";
import { type Quote, readable } from "./quote.ts";
import { anyOf, isQuestion } from "./sentences.ts";
import { shareOf, type Topic, topicOf } from "./topic.ts";

export interface Notes {
  summary: Quote | null;
  nextActions: Quote[];
}

export const SUMMARY_CHARS = 6000;
export const NOTE_CHARS = 600;
const MAX_ACTIONS = 20;
/** How much of an action's wording a report must repeat to count as the report of that action. */
const DONE_SHARE = 0.75;

const DONE = anyOf(
  /\b(?:done|finished|completed|i(?:.ve| have)? (?:\w+ed|wrote|written|ran|built|made))\b|^(?:\w+ed|wrote|ran|built)\b/u,
  /已经?|完成|[好完]了/u,
);
const NOT_DONE =
  /\b(?:not|yet|still|will|next|once|when|until|after|before|need\w*|start\w*|tried|failed)\b|n.t\b|.ll\b|[没未还将]|接下来|下一步|开始/iu;

export function foldNote(notes: Notes, { summary, next_actions, position }: LogEvent<"checkpoint.noted">): void {
  if (summary !== undefined) {
    const text = cutMiddle(readable(summary), SUMMARY_CHARS);
    notes.summary = text === "" ? null : { position, text };
  }
  if (next_actions.length === 0) return;
  notes.nextActions = next_actions
    .slice(0, MAX_ACTIONS)
    .map((action) => ({ position, text: cutText(readable(action), NOTE_CHARS) }))
    .filter(({ text }) => text !== "");
}

export function reportsOfWorkDone(sentences: readonly string[]): string[] {
  return sentences.filter((sentence) => DONE.test(sentence) && !NOT_DONE.test(sentence) && !isQuestion(sentence));
}

/** Drops the noted actions that one of `reports` says are done. */
export function closeActions(notes: Notes, reports: readonly string[]): void {
  const reported = reports.map(topicOf);
  const isDone = (action: Topic): boolean => reported.some((report) => shareOf(action, report) >= DONE_SHARE);
  notes.nextActions = notes.nextActions.filter(({ text }) => !isDone(topicOf(text)));
}
