// Whether two sentences are about the same thing, which is how a later one withdraws or reverses an earlier one.

/** Words that say how a thing is asked for or decided, and not what the thing is. */
const FRAMING = new Set(
  `a about actually after again ahead all allowed also always am an and any anymore anything are as at avoid back be
  because been before but by can cannot change changed choose chose completed could decide decided decision did do does
  don done drop earlier ever feel fine finished for forget free from go going had has have here i if ignore in instead
  into is it its just keep let ll longer m make may me mind must my need never no not now of ok okay on one only or our
  please rather re remember rule s said scratch should so stop sure switch switching t than that the then there these
  this those to told under us use used using ve was we what when will with would you your
  code directory edit file files folder modify touch`.split(/\s+/),
);
const CHINESE_FRAMING =
  /必须|不要|不得|禁止|不能|不许|不准|务必|千万|一定要|永远|始终|绝对|严禁|可以|现在|之前|刚才|以后|那条|这条|规则|规定|要求|限制|取消|撤销|撤回|作废|不用|不再|决定|改用|改为|改成|换成|使用|采用|我们|已经|完成|允许|[的了吧请你我把用再也都就别在和是要做]/g;
const WORD = /\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu;

export type Topic = Set<string>;

export function topicOf(sentence: string): Topic {
  const words = sentence.toLowerCase().replace(CHINESE_FRAMING, " ").match(WORD) ?? [];
  return new Set(words.filter((word) => !FRAMING.has(word)).flatMap(termsOf));
}

/** The share of `topic` that `other` has too, from 0 to 1. */
export function shareOf(topic: Topic, other: Topic): number {
  let shared = 0;
  for (const term of topic) if (other.has(term)) shared += 1;
  return shared === 0 ? 0 : shared / topic.size;
}

/** The share of the smaller topic that the other has too. */
export function overlap(one: Topic, other: Topic): number {
  return one.size < other.size ? shareOf(one, other) : shareOf(other, one);
}

export function sameTopic(one: Topic, other: Topic): boolean {
  return one.size === other.size && overlap(one, other) === 1;
}

/** What a sentence turns away from, as in "instead of Redis", "from Redis to" or "不用 Redis". */
const REJECTED =
  /\b(?:instead of|rather than|, not|no longer use|stop using|drop(?:ping)?|abandon(?:ing)?|(?:switch\w{0,3}|mov\w{1,3}|away) from|replac\w{1,3}) (.{1,60}?)(?: to | with | for |[,;:]|\.? ?$)|(?:不再使?用|不用|放弃|而不是|弃用)([^，。；,]{1,30})/iu;

export function rejectedIn(sentence: string): Topic {
  const [, english, chinese] = REJECTED.exec(sentence) ?? [];
  return topicOf(english ?? chinese ?? "");
}

function termsOf(word: string): string[] {
  if (!/^\p{sc=Han}/u.test(word)) return [word.length > 4 ? word.replace(/(?:ing|ed|ies|es|s|e|y)$/, "") : word];
  const characters = Array.from(word);
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => `${characters[index]}${next}`);
}
