// Standing orders from the user. Only a user's message is ever passed to this file.
import type { Quote } from "./quote.ts";
import {
  AS_OF_NOW,
  FIRM,
  NEGATIVE,
  PERMISSION,
  SOFT,
  SPEAKS_OF_RULES,
  THE_LAST_RULE,
  WITHDRAWAL,
} from "./rule-wording.ts";
import { isQuestion } from "./sentences.ts";
import { overlap, rejectedIn, sameTopic, shareOf, type Topic, topicOf } from "./topic.ts";

export interface Rule extends Quote {
  /** Worded to last ("never", "必须"), and not one of many in a pasted document. */
  firm: boolean;
  /** Whether it is all of its message. */
  whole: boolean;
}

const MAX_RULES = 24;
/** "Don't do that" means nothing away from its place. */
const SHORTEST_RULE_CHARS = 20;
const MAX_RULES_PER_MESSAGE = 10;
/** A message with more sentences than this is a document, whose "must" is more often a detail than a rule. */
const DOCUMENT_SENTENCES = 30;

/** Takes in the sentences of one message, and returns the earlier rules that it withdraws or replaces. */
export function foldRules(rules: Rule[], message: Quote, sentences: readonly string[]): Rule[] {
  const { position } = message;
  const withdrawn: Rule[] = [];
  let room = MAX_RULES_PER_MESSAGE;
  for (const text of sentences) {
    if (isQuestion(text)) continue;
    const lifts = WITHDRAWAL.test(text);
    const firm = FIRM.test(text);
    const orders = (firm || SOFT.test(text)) && room > 0;
    if (!lifts && !orders && !PERMISSION.test(text)) continue;

    const earlier = rules.filter((rule) => rule.position < position);
    const ended = orders && !lifts ? replacedBy(text, earlier) : withdrawnBy(text, earlier, lifts);
    withdrawn.push(...ended);
    remove(rules, ended);
    if (!orders || (lifts && ended.length > 0)) continue;
    add(rules, { position, text, firm: firm && sentences.length <= DOCUMENT_SENTENCES, whole: text === message.text });
    room -= 1;
  }
  return withdrawn;
}

/** Firm rules first. Among equals the oldest and the newest take turns, so that neither crowds the other out. */
export function byImportance(rules: readonly Rule[]): Rule[] {
  return [true, false].flatMap((firm) => {
    const equals = rules.filter((rule) => rule.firm === firm);
    return equals.flatMap((rule, index) => [rule, equals.at(-1 - index) ?? rule]).slice(0, equals.length);
  });
}

function add(rules: Rule[], rule: Rule): void {
  const topic = topicOf(rule.text);
  if (topic.size === 0 && rule.text.length < SHORTEST_RULE_CHARS) return;
  const repeated = rules.filter(
    (old) => old.text === rule.text || (sameTopic(topic, topicOf(old.text)) && isBan(old.text) === isBan(rule.text)),
  );
  remove(rules, repeated);
  rules.push({ ...rule, firm: rule.firm || repeated.some((old) => old.firm) });
  remove(rules, byImportance(rules).slice(MAX_RULES));
}

/** To lose a rule is worse than to keep one too long, so the vaguer the wording, the closer the match must be. */
function withdrawnBy(sentence: string, rules: Rule[], explicitly: boolean): Rule[] {
  if (explicitly && SPEAKS_OF_RULES.test(sentence)) {
    const topic = topicOf(sentence);
    const named = closest(topic, rules, 0.3);
    return named.length === 0 && THE_LAST_RULE.test(sentence) && topic.size <= 1 ? rules.slice(-1) : named;
  }
  const cue = explicitly ? WITHDRAWAL : PERMISSION;
  const topic = topicOf(sentence.split(/[,;—，；]/).find((clause) => cue.test(clause)) ?? sentence);
  const isMostlyAbout = (rule: Rule): boolean => shareOf(topic, topicOf(rule.text)) >= 0.5;
  const candidates = rules.filter((rule) => isMostlyAbout(rule) && (explicitly || isBan(rule.text)));
  if (explicitly || AS_OF_NOW.test(sentence)) return closest(topic, candidates, 0.6);
  return candidates.filter((ban) => sameTopic(topic, topicOf(ban.text)));
}

/** A rule gives way to its opposite, and to one that names what it asked for as the thing to leave. */
function replacedBy(sentence: string, rules: Rule[]): Rule[] {
  const topic = topicOf(sentence);
  const rejected = rejectedIn(sentence);
  return rules.filter((rule) => {
    const old = topicOf(rule.text);
    if (!isBan(rule.text) && overlap(rejected, old) === 1) return true;
    return isBan(rule.text) !== isBan(sentence) && overlap(topic, old) === 1 && Math.abs(topic.size - old.size) <= 1;
  });
}

function closest(topic: Topic, rules: Rule[], least: number): Rule[] {
  const matches = rules.map((rule) => overlap(topic, topicOf(rule.text)));
  const best = Math.max(least, ...matches);
  return rules.filter((_, index) => matches[index] === best);
}

function isBan(sentence: string): boolean {
  return NEGATIVE.test(sentence.replace(/, not .*|而不是.*/, ""));
}

function remove(rules: Rule[], gone: readonly Rule[]): void {
  for (const rule of gone) rules.splice(rules.indexOf(rule), 1);
}
