import type { Checkpoint } from "./fold.ts";
import type { Quote } from "./quote.ts";
import { anyOf, isQuestion } from "./sentences.ts";
import { markReversed } from "./strike-out.ts";
import { overlap, rejectedIn, sameTopic, topicOf } from "./topic.ts";

export interface Decision extends Quote {
  /** `note` is an explicit checkpoint. */
  by: "user" | "assistant" | "note";
}

const MAX_DERIVED = 12;
const MAX_NOTED = 24;
const MAX_PER_MESSAGE = 3;

const CHOICE = anyOf(
  /\b(?:(?:i|we)(?:.ve| have)? (?:decided|chose|chosen|opted|settled on)|decided (?:to|on|against))\b|^\W{0,2}decision\b/u,
  /\b(?:let.?s|we.?ll|we will|i.ll|i will|i.m|we.re) (?:go(?:ing)? with|stick(?:ing)? with|switch(?:ing)?|migrate to)\b/u,
  /\b(?:let.?s|we.?ll|we will) use\b|^(?:going with|switching|switched)\b/u,
  /\b(?:i.ll|i will|i.m|we.re|let.?s|let me|we.?ll) (?:just )?(?:us|keep|go|mov|replac|implement|writ|stor|add|mak|put|try)\w{0,3} .{3,160}\b(?:instead(?! of \w+ing)|rather than(?! \w+ing))\b/u,
  /决定|改用|换成|换用|采用|选用|就用|我们用/u,
);
const USER_CHOICE = anyOf(
  /\b(?:use|switch to|go with)\b.{1,100}\binstead\b|\b(?:switch|go back) to\b|\bactually,? use\b|\blet.?s do (?!it\b|th|a\b)\S+.?$/u,
);
const DEAD_END = anyOf(
  /\b(?:did(?:n.t| not)|won.t|will not) (?:work|help)\b|\b(?:i|we)(?:.ve)? tried\b(?! to)|\bdead end\b|\bruled out\b/u,
  /\b(?:i|we)(?:.m|.ve|.ll)? (?:revert|abandon|roll(?:ed|ing)? back|g[ai]v\w{1,3} up)|^(?:revert|abandon)(?:ed|ing)\b/u,
  /行不通|放弃|不可行|试过|试了|回滚了/u,
);
const REVERSAL =
  /\b(?:actually|instead|switch\w*|changed? (?:my|our) mind|second thought|after all|revers\w+)\b|改用|改为|改成|换成|换用|还是用/iu;
/** A later mention of a thing as one that failed, as in "Redis didn't work". */
const FAILED = /^(.{1,60}?)(?: (?:did(?:n.t| not)|won.t) work|行不通|不可行)/iu;

/** The sentences of a message that state a choice or a dead end. */
export function decisionsIn(sentences: readonly string[], by: Decision["by"]): string[] {
  const decides = (text: string): boolean =>
    CHOICE.test(text) || DEAD_END.test(text) || (by === "user" && USER_CHOICE.test(text));
  const isComplete = (text: string): boolean => !isQuestion(text) && !text.endsWith(" to:") && topicOf(text).size > 0;
  return sentences.filter((text) => decides(text) && isComplete(text)).slice(0, MAX_PER_MESSAGE);
}

/** Adds a decision in place of those that it repeats or reverses. */
export function decide(state: Checkpoint, decision: Decision): void {
  const topic = topicOf(decision.text);
  const repeats = (old: Decision): boolean => old.by !== "note" && sameTopic(topic, topicOf(old.text));
  const others = state.decisions.filter((old) => old.text !== decision.text);
  const reversed = others.filter(reversalTest(decision));
  for (const old of reversed) markReversed(state, old, decision.position);

  const kept = [...others.filter((old) => !repeats(old) && !reversed.includes(old)), decision];
  const noted = kept.filter(({ by }) => by === "note").slice(-MAX_NOTED);
  const derived = byAuthority(kept.filter(({ by }) => by !== "note")).slice(0, MAX_DERIVED);
  state.decisions = kept.filter((each) => noted.includes(each) || derived.includes(each));
}

/** Noted ones, then the user's, then the agent's; the newest first within each. */
export function byAuthority(decisions: readonly Decision[]): Decision[] {
  return ["note", "user", "assistant"].flatMap((who) => decisions.filter(({ by }) => by === who).reverse());
}

function reversalTest({ text, position, by }: Decision): (old: Decision) => boolean {
  const rejected = new Set([...rejectedIn(text), ...topicOf(FAILED.exec(text)?.[1] ?? "")]);
  const turns = REVERSAL.test(text);
  if (rejected.size === 0 && !turns) return () => false;
  const topic = topicOf(text);
  return (old) => {
    if (old.position === position || DEAD_END.test(old.text)) return false;
    const oldRejected = rejectedIn(old.text);
    const chosen = new Set([...topicOf(old.text)].filter((term) => !oldRejected.has(term)));
    if (overlap(rejected, chosen) > 0.5) return true;
    // Without the old choice named, only someone with as much say can reverse it.
    return turns && (by !== "assistant" || old.by === "assistant") && overlap(topic, chosen) >= 0.5;
  };
}
