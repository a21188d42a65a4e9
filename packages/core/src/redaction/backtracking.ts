// A cautious estimate of how badly a regular expression can backtrack.
import type { AST } from "@eslint-community/regexpp";
import { WINDOW_CHARS } from "./user-patterns.ts";

type Node = AST.Element | AST.Pattern;
/** A set of characters, as the sources of the classes and letters that make it up. */
type Characters = string[];

const MAX_LEADING_REPEAT = 256;
const ANY: Characters = ["[^]"];
const EVERY_CHARACTER = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join("");

export function canBeEmpty(node: Node): boolean {
  if (node.type === "Assertion" || node.type === "Backreference") return true;
  if (node.type === "Quantifier") return node.min === 0 || canBeEmpty(node.element);
  return "alternatives" in node && node.alternatives.some(({ elements }) => elements.every(canBeEmpty));
}

/** Whether it opens with a long repeat that more must follow, which is then tried afresh from every character. */
export function rescans(node: Node, moreFollows = false): boolean {
  if (node.type === "Quantifier")
    return (moreFollows && node.max > MAX_LEADING_REPEAT) || rescans(node.element, moreFollows);
  if (!("alternatives" in node)) return false;
  return node.alternatives.some(({ elements }) => {
    for (const [index, element] of elements.entries()) {
      if (element.type === "Assertion" && holdsOncePerRun(element, elements[index + 1])) return false;
      if (rescans(element, moreFollows || element.type === "Assertion" || index < elements.length - 1)) return true;
      if (!canBeEmpty(element)) return false;
    }
    return false;
  });
}

/** Whether the assertion fails everywhere inside a run of what `next` repeats. */
function holdsOncePerRun(assertion: AST.Assertion, next: AST.Element | undefined): boolean {
  if (assertion.kind === "start") return true;
  if (next?.type !== "Quantifier" || "alternatives" in next.element) return false;
  if (assertion.raw === String.raw`\b`) return !overlap(firstOfElement(next), [String.raw`\W`], "");
  return assertion.raw === `(?<!${next.element.raw})`;
}

/** At most how many ways there are to match `node` at one place, given the characters that may come next. */
export function countWays(node: Node, next: Characters, flags: string): number {
  if (node.type === "Backreference") return Infinity;
  if (node.type === "Quantifier") return waysToRepeat(node, next, flags);
  if (!("alternatives" in node)) return 1;

  const after = node.type === "Assertion" ? ANY : next;
  const ways = node.alternatives.map(({ elements }) =>
    elements.reduce(
      (total, item, index) => total * countWays(item, firstOf(elements.slice(index + 1), after), flags),
      1,
    ),
  );
  const firsts = node.alternatives.map(({ elements }) => firstOf(elements, after));
  const isAmbiguous = firsts.some((first, index) => overlap(first, firsts.slice(0, index).flat(), flags));
  return isAmbiguous ? ways.reduce((sum, count) => sum + count) : Math.max(...ways);
}

function waysToRepeat({ element, min, max }: AST.Quantifier, next: Characters, flags: string): number {
  const first = firstOf([element], []);
  const rounds = Math.min(max, WINDOW_CHARS);
  const waysPerRound = countWays(element, max > 1 ? [...first, ...next] : next, flags);
  const placesToStop = overlap(first, next, flags) ? Math.max(1, rounds - min + 1) : 1;
  return waysPerRound ** rounds * placesToStop;
}

function firstOf(elements: Node[], next: Characters): Characters {
  const first: Characters = [];
  for (const element of elements) {
    first.push(...firstOfElement(element));
    if (!canBeEmpty(element)) return first;
  }
  return [...first, ...next];
}

function firstOfElement(node: Node): Characters {
  if (node.type === "Assertion" || node.type === "Backreference") return [];
  if (node.type === "Quantifier") return firstOfElement(node.element);
  if ("alternatives" in node) return node.alternatives.flatMap(({ elements }) => firstOf(elements, []));
  return [node.type === "Character" ? `\\u${node.value.toString(16).padStart(4, "0")}` : node.raw];
}

function overlap(a: Characters, b: Characters, flags: string): boolean {
  if (a.length === 0 || b.length === 0) return false;
  return new RegExp(`(?=${a.join("|")})(?:${b.join("|")})`, flags).test(EVERY_CHARACTER);
}
