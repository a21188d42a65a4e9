// Rules that a person keeps giving, and may want as notes.
import { isHandsOff, type Rule } from "../checkpoint/rules.ts";
import { sentencesOf } from "../checkpoint/sentences.ts";
import { holds, topicOf } from "../checkpoint/topic.ts";
import { BAN } from "../checkpoint/wording.ts";
import { idFromHex } from "../ids.ts";
import { sha256Hex } from "../log/chain.ts";
import type { OfferedRule } from "../wire/notes.ts";

export interface TaskRules {
  sessionId: string;
  rules: readonly Rule[];
}

/** An order that is not worded to last has to come up once more. */
const LEAST_TASKS = { lasting: 2, other: 3 };
const MAX_OFFERS = 10;

/** `tasks` are the latest first, and the latest wording is offered. `notes` are texts that need not be offered again. */
export function offeredRules(
  tasks: readonly TaskRules[],
  notes: readonly string[],
  declined: readonly string[],
): OfferedRule[] {
  const repeats = new Map<string, { text: string; lasting: boolean; sessions: Set<string> }>();
  for (const { sessionId, rules } of tasks) {
    for (const { text, lasting } of rules.filter(mayLast)) {
      const id = offerId(text);
      const seen = repeats.get(id) ?? { text, lasting, sessions: new Set() };
      repeats.set(id, { ...seen, lasting: seen.lasting || lasting, sessions: seen.sessions.add(sessionId) });
    }
  }
  return [...repeats]
    .filter(
      ([id, { lasting, sessions }]) =>
        sessions.size >= LEAST_TASKS[lasting ? "lasting" : "other"] && !declined.includes(id),
    )
    .filter(([, { text }]) => !isNoted(text, notes))
    .map(([id, { text, sessions }]) => ({ id, text, session_ids: [...sessions] }))
    .toSorted((one, other) => other.session_ids.length - one.session_ids.length)
    .slice(0, MAX_OFFERS);
}

function mayLast(rule: Rule): boolean {
  return rule.by === "user" && rule.outdatedAt === null && !isHandsOff(rule);
}

/** The same for two wordings of a rule. The words keep their order: "tabs, not spaces" is not "spaces, not tabs". */
function offerId(text: string): string {
  const topic = [...topicOf(text)].join(" ") || text.toLowerCase();
  return idFromHex("offer", sha256Hex(`${BAN.test(text)} ${topic}`));
}

/** Whether one of the notes says all that a rule does. */
export function isNoted(rule: string, notes: readonly string[]): boolean {
  const topic = topicOf(rule);
  return notes
    .flatMap((note) => [note, ...sentencesOf(note)])
    .some((said) => said === rule || (BAN.test(said) === BAN.test(rule) && holds(topicOf(said), topic)));
}
