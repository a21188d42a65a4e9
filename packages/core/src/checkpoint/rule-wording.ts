// How people give rules and take them back: in English and Chinese, and the plainest words of a few other languages.
import { anyOf } from "./sentences.ts";

/** Where an order can begin: a sentence or a clause, after any polite or linking words. */
const CLAUSE = String.raw`(?:^|[,:;—–(-] ?|\b(?:and|but|please|also|just|so|you|we|to) )\**`;
const order = (verbs: string): RegExp => new RegExp(`${CLAUSE}(?:${verbs})`);

/** An order that is worded to last. "It never returns" and "I must have missed it" only report. */
export const FIRM: RegExp = anyOf(
  order(
    String.raw`(?:never|always)\b(?! (?:mind|\w+(?<!e|emb)ed|\w+[^sua]s|been|had|got|saw|said|ran|thought|knew)\b)`,
  ),
  /\b(?:must(?! (?:have (?:been|\w+ed)|be (?:a|an|some\w*|why))\b)|mustn.t|(?:should|shall|will) (?:never|always))\b/u,
  /\b(?:from now on|going forward|under no circumstances|at all times|(?:not allowed|forbidden) to|off.limits)\b/u,
  /^\W{0,3}(?:\w+ ){0,2}(?:rule|constraint|requirement|important|remember)s?\W{0,2}: ?\S/u,
  /必须|务必|禁止|严禁|不得(?!不)|不许|不准(?!确)|切勿|请勿|千万[别不]|一定要|绝不|绝对不|永远[不别都]|始终[要使用保]|一律|从现在起|以后[都不别]/u,
  /^(?:nunca|jamás|siempre|niemals|jamais|toujours|никогда|всегда) |\bne \S+ jamais\b|絶対に|必ず|절대|반드시/u,
);
/** An order that may be meant for the moment only. */
export const SOFT: RegExp = anyOf(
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
export const NEGATIVE: RegExp = /\b(?:never|not|no|avoid|without)\b|n.t\b|[不别勿禁]|避免/iu;

/** Takes back something that was said before. */
export const WITHDRAWAL: RegExp = anyOf(
  /(?<!(?:n.t|not|never) )\b(?:forget|ignore|disregard|scratch|never ?mind|withdraw\w*|retract\w*|rescind\w*)\b/u,
  /\b(?:no longer (?:need|have|appl|hold|stand|matter|requir|necessar|valid|a )\w*|take (?:that |it )?back|changed my mind|(?:n.t|not) appl(?:y|ies)|(?:n.t|not|no) (?:need|have) to)\b/u,
  /\b(?:drop|lift|cancel|remov|revok|relax)\w* .{0,60}\b(?:rule|restriction|constraint|requirement|ban)\b/u,
  /\b(?:rule|restriction|constraint|requirement|ban)\b.{0,60}\b(?:lifted|dropped|gone|cancell?ed|void|revoked)\b/u,
  /(?<!别|不要|不能|不得|禁止)(?:取消|撤销|撤回|收回|作废|解除|忘掉|忘了)|不用再|不必|不再需要|不再适用|不算数|不用管/u,
);
/** These also open ordinary requests, so they lift only a ban, and only on a close match. */
export const PERMISSION: RegExp = anyOf(
  /\b(?:(?:you|we) (?:can|may)(?! ?not|.t| only| never)|feel free|go ahead and|(?:is|are|.s|.re) (?:now )?(?:ok|okay|fine|allowed))\b/u,
  /(?<!不)(?:可以|允许)/u,
);
export const AS_OF_NOW: RegExp = /\b(?:now|actually|after all|again|update)\b|现在|其实|了/iu;
export const SPEAKS_OF_RULES: RegExp =
  /\b(?:rule|restriction|constraint|requirement|ban|i (?:said|told))\b|规则|规定|限制|要求|说的/iu;
export const THE_LAST_RULE: RegExp =
  /\b(?:that|this|last|previous) (?:rule|restriction|constraint)\b|[那这][条个](?:规则|规定|限制|要求)/iu;
