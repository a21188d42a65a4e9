// Standing orders. Only a user's message is ever searched for them.
import type { LogEvent } from "../events/event.ts";
import { type Item, itemOf, type Source } from "./item.ts";
import { pushBounded, type Quote } from "./quote.ts";
import { wordCount } from "./sentences.ts";
import { holds, overlaps, topicOf, turnsFrom } from "./topic.ts";
import {
  BAN,
  FOR_THE_MOMENT,
  HANDS_OFF,
  LASTING_ORDER,
  LEAVE,
  ORDER,
  PERMISSION,
  QUESTION,
  REFERS_BACK,
  WITHDRAWAL,
} from "./wording.ts";

export interface Rule extends Item {
  place: number;
  /** False if it may have been meant for one task only. */
  lasting: boolean;
  author: string;
}

export interface Rules {
  rules: Rule[];
  /** Guessed rules that were ended, each with where and how. */
  withdrawn: (Quote & { at: number; source: Source })[];
}

const MAX_GUESSED = 24;
const MAX_WITHDRAWN = 12;
const MAX_PER_MESSAGE = 8;
/** "Don't do that" means nothing away from its place. */
const LEAST_WORDS = 2.5;
/** A message with more sentences is a document. Its writer's own words, if any, are at its edges. */
const DOCUMENT_SENTENCES = 16;
const EDGE_SENTENCES = 3;

/** The sentences of a message that are worded as orders. */
export function rulesIn(event: LogEvent<"message.user">, sentences: readonly string[], place: number): Rule[] {
  if (event.occasion === "plan") return [];
  const isDocument = sentences.length > DOCUMENT_SENTENCES;
  const rules = sentences.flatMap((text, index) => {
    if (isDocument && index >= EDGE_SENTENCES && index < sentences.length - EDGE_SENTENCES) return [];
    const lasting = LASTING_ORDER.test(text);
    if (!(lasting || ORDER.test(text)) || !standsAlone(text)) return [];
    const whole = REFERS_BACK.test(text) && index > 0 ? `${sentences[index - 1]} ${text}` : text;
    const item = itemOf("rule", event, { text: whole, source: "guessed", by: "user", index });
    return [{ ...item, place, lasting, author: event.author }];
  });
  return byImportance(rules).slice(0, MAX_PER_MESSAGE);
}

/** Adds a rule, in place of a guess that says the same. */
export function addRule(state: Rules, rule: Rule): void {
  const same = state.rules.find(({ text }) => text.toLowerCase() === rule.text.toLowerCase());
  if (same?.source === "stated" && (rule.source !== "stated" || rule.by === "agent")) return;
  const rules = [...state.rules.filter((old) => old !== same), rule];
  const spare = byImportance(rules.filter(({ source }) => source === "guessed")).slice(MAX_GUESSED);
  state.rules = rules.filter((each) => !spare.includes(each));
}

/** Ends the guessed rules that a later message takes back. A stated one, or one that it names in part, is only marked. */
export function heedWithdrawals(
  state: Rules,
  sentences: readonly string[],
  { position, place }: { position: number; place: number },
): void {
  for (const rule of state.rules) if (rule.place < place && isHandsOff(rule)) rule.outdatedAt ??= position;
  if (state.rules.length === 0) return;
  for (const sentence of sentences.filter((text) => !QUESTION.test(text) && !FOR_THE_MOMENT.test(text))) {
    const takesBack = takesBackTest(sentence);
    const earlier = state.rules.filter((rule) => rule.place < place);
    const meansTheLast = WITHDRAWAL.test(sentence) && topicOf(sentence).size === 0;
    for (const rule of meansTheLast ? earlier.slice(-1) : earlier.filter(({ text }) => takesBack(text))) {
      if (rule.source === "stated") rule.outdatedAt = position;
      else endRule(state, rule, position, "guessed");
    }
    if (!LEAVE.test(sentence)) continue;
    for (const ban of earlier.filter(({ text }) => BAN.test(text))) {
      if (overlaps(topicOf(ban.text), topicOf(sentence))) ban.outdatedAt ??= position;
    }
  }
}

export function isHandsOff({ lasting, text }: Rule): boolean {
  return !lasting && HANDS_OFF.test(text);
}

/** The message that gave it may still be quoted, and then has to say so. */
export function endRule(state: Rules, rule: Rule, at: number, source: Source): void {
  state.rules = state.rules.filter((each) => each !== rule);
  if (rule.source === "stated") return;
  pushBounded(state.withdrawn, { position: rule.position, text: rule.text, at, source }, MAX_WITHDRAWN);
}

/** Stated, then lasting, then the rest. Among equals the newest and the oldest take turns. */
export function byImportance(rules: readonly Rule[]): Rule[] {
  const rankOf = ({ source, lasting }: Rule): number => (source === "stated" ? 0 : lasting ? 1 : 2);
  return [0, 1, 2].flatMap((rank) => {
    const equals = rules.filter((rule) => rankOf(rule) === rank);
    return equals.flatMap((rule, index) => [equals.at(-1 - index) ?? rule, rule]).slice(0, equals.length);
  });
}

function standsAlone(text: string): boolean {
  const isWhole = wordCount(text) >= LEAST_WORDS && topicOf(text).size > 0 && !/[:：,，]$/.test(text);
  return isWhole && !QUESTION.test(text) && !FOR_THE_MOMENT.test(text) && !WITHDRAWAL.test(text);
}

/** To lose a rule is worse than to keep one too long, so the sentence has to name all that the rule is about. */
function takesBackTest(sentence: string): (rule: string) => boolean {
  const [withdraws, permits] = [WITHDRAWAL.test(sentence), PERMISSION.test(sentence)];
  const orders = LASTING_ORDER.test(sentence) || ORDER.test(sentence);
  if (!withdraws && !permits && !orders) return () => false;
  const topic = topicOf(sentence);
  return (rule) => {
    const old = topicOf(rule);
    if (withdraws) return holds(topic, old) || holds(old, topic);
    if (permits) return BAN.test(rule) && holds(topic, old);
    const isOpposite = BAN.test(rule) !== BAN.test(sentence) && holds(topic, old) && holds(old, topic);
    return isOpposite || (!BAN.test(rule) && turnsFrom(sentence, rule));
  };
}
