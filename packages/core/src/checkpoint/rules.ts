// Standing orders from the user. Only a user's message is ever passed to this file.
import type { Quote } from "./quote.ts";
import { anyOf, isQuestion } from "./sentences.ts";
import { overlap, rejectedIn, sameTopic, type Topic, topicOf } from "./topic.ts";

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

/** Where an order can begin: a sentence or a clause, after any polite or linking words. */
const CLAUSE = String.raw`(?:^|[,:;—–(-] ?|\b(?:and|but|please|also|just|so|you|we|to) )\**`;
const order = (verbs: string): RegExp => new RegExp(`${CLAUSE}(?:${verbs})`);

const FIRM = anyOf(
  order(String.raw`(?:never|always)\b(?! (?:mind|\w+ed|\w+[^s]s|been|had|got|saw|said|ran|thought|knew)\b)`),
  /\b(?:must(?! (?:have (?:been|\w+ed)|be (?:a|an|some\w*|why))\b)|mustn.t|(?:should|shall|will) (?:never|always))\b/u,
  /\b(?:from now on|going forward|under no circumstances|at all times|(?:not allowed|forbidden) to|off.limits)\b/u,
  /^\W{0,3}(?:\w+ ){0,2}(?:rule|constraint|requirement|important|remember)s?\W{0,2}: ?\S/u,
  /必须|务必|禁止|严禁|不得(?!不)|不许|不准(?!确)|切勿|请勿|千万[别不]|一定要|绝不|绝对不|永远[不别都]|始终[要使用保]|一律|从现在起|以后[都不别]/u,
  /^(?:nunca|jamás|siempre|niemals|jamais|toujours|никогда|всегда) |\bne \S+ jamais\b|絶対に|必ず|절대|반드시/u,
);
const SOFT = anyOf(
  order(
    String.raw`(?:do not|don.?t)\b(?! (?:know|think|worry|see|understand|have|care|mind|get|need|look|seem|remember)\b)`,
  ),
  order(
    String.raw`(?:avoid|make sure|be sure to|remember to|only (?:use|touch|edit|change|modify)|stick (?:to|with))\b`,
  ),
  /\b(?:(?:we|you) (?:should not|shouldn.?t|may not|may only)|i don.?t want|without (?:changing|touching|breaking|adding))\b/u,
  /^(?:please )?(?:keep (?!going|working|at it|it up)|no (?:new|more) |use .{1,40}, not |leave .{1,60} (?:alone|untouched|as is))/u,
  /(?<!要)不要(?!紧)|(?:^|[，,：请也就先])别(?![的人处名])|不能(?:再|改|修改|动|删|用|使用|提交|引入)|只(?:[能许准用]|使用)|所有.{1,20}都要|记得|[请要]保持|确保|避免/u,
);
const NEGATIVE = /\b(?:never|not|no|avoid|without)\b|n.t\b|[不别勿禁]|避免/iu;

const WITHDRAWAL = anyOf(
  /(?<!(?:n.t|not|never) )\b(?:forget|ignore|disregard|scratch|never ?mind|withdraw\w*|retract\w*|rescind\w*)\b/u,
  /\b(?:no longer|take (?:that |it )?back|changed my mind|(?:n.t|not) appl(?:y|ies)|(?:n.t|not|no) (?:need|have) to)\b/u,
  /\b(?:drop|lift|cancel|remov|revok|relax)\w* .{0,60}\b(?:rule|restriction|constraint|requirement|ban)\b/u,
  /\b(?:rule|restriction|constraint|requirement|ban)\b.{0,60}\b(?:lifted|dropped|gone|cancell?ed|void|revoked)\b/u,
  /取消|撤销|撤回|收回|作废|解除|忘掉|忘了|不用再|不必|不再需要|不再适用|不算数|不用管/u,
);
/** These also open ordinary requests, so they lift only a ban, and only on a close match. */
const PERMISSION = anyOf(
  /\b(?:(?:you|we) (?:can|may)(?! ?not|.t| only| never)|feel free|go ahead and|(?:is|are|.s|.re) (?:now )?(?:ok|okay|fine|allowed))\b/u,
  /(?<!不)(?:可以|允许)/u,
);
const AS_OF_NOW = /\b(?:now|actually|after all|again|update)\b|现在|其实|了/iu;
const SPEAKS_OF_RULES =
  /\b(?:rule|restriction|constraint|requirement|ban|i (?:said|told))\b|规则|规定|限制|要求|说的/iu;
const THE_LAST_RULE =
  /\b(?:that|this|last|previous) (?:rule|restriction|constraint)\b|[那这][条个](?:规则|规定|限制|要求)/iu;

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
  const topic = topicOf(sentence);
  if (!explicitly) {
    const bans = rules.filter((rule) => isBan(rule.text));
    return AS_OF_NOW.test(sentence)
      ? closest(topic, bans, 0.6)
      : bans.filter((ban) => sameTopic(topic, topicOf(ban.text)));
  }
  const named = closest(topic, rules, SPEAKS_OF_RULES.test(sentence) ? 0.3 : 0.6);
  return named.length === 0 && THE_LAST_RULE.test(sentence) && topic.size <= 1 ? rules.slice(-1) : named;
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
