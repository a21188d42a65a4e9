import { datesNamedIn, dateTerms } from "./dates.ts";
import { type Kind, kindTerm } from "./kinds.ts";
import { type Term, wordsOf } from "./terms.ts";

/** Terms that together make a passage a match. */
export type Key = Term[];

export interface Query {
  text: string;
  /** How much each term counts. */
  weights: Map<Term, number>;
  /** A passage matches when it holds all the terms of any one of these. Other terms only add to its score. */
  keys: Key[];
  /** Finds the query as it was typed, whatever the case and the spacing. */
  phrase: RegExp;
}

/** A path, and the file's name that it ends in. */
const FILE_PATH = /(?<![\w./\\-])(?:[\w.-]*[/\\])*([\w.-]*\w\.[a-z]\w{0,3})(?![\w/\\-]|\.\w)/gi;
const PART_WEIGHT = 0.25;
const DATE_WEIGHT = 1;
const MAX_PHRASE_CHARS = 200;

export function parseQuery(text: string): Query {
  const weights = new Map<Term, number>();
  const keys: Key[] = [];
  const weigh = (terms: Term[], weight: number): void => {
    for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + weight);
  };
  for (const { whole, parts } of wordsOf(text)) {
    weigh(whole, 1);
    weigh(parts, PART_WEIGHT);
  }
  // A file is found by its whole name, since each of its words alone is in many other paths.
  for (const [, name = ""] of text.matchAll(FILE_PATH)) keys.push(wordsOf(name).flatMap(({ whole }) => whole));
  for (const { whole, parts } of wordsOf(text.replace(FILE_PATH, " "))) {
    if (whole.length > 0) keys.push(whole);
    // `cartTotal` also finds "the cart's total", but not every cart.
    if (parts.length > 1) keys.push(parts);
  }
  for (const terms of datesNamedIn(text).map(dateTerms)) {
    weigh(terms, DATE_WEIGHT);
    keys.push(terms);
  }
  const phrase = asWholeWords(phrasePattern(text));
  return { text, weights, keys: distinctKeys(keys), phrase };
}

/** The same query, whose matches also say which of these kinds they are of. */
export function tellingKinds(query: Query, kinds: Kind[]): Query {
  return { ...query, weights: new Map([...query.weights, ...kinds.map((kind) => [kindTerm(kind), 0] as const)]) };
}

/** Only passages of this kind match. The query must be one that tells it. */
export function narrowedTo(query: Query, kind: Kind): Query {
  return { ...query, keys: query.keys.map((key) => [...key, kindTerm(kind)]) };
}

export function distinctKeys(keys: Key[]): Key[] {
  return [...new Map(keys.map((key) => [key.join(), key])).values()];
}

export function holdsKey(terms: readonly Term[], key: Key): boolean {
  return key.every((term) => terms.includes(term));
}

/** `treePaths` does not hold the phrase `treePath`, nor "with" the phrase "it". */
function asWholeWords({ source, flags }: RegExp): RegExp {
  const insideWord = String.raw`(?<=\w)\w`;
  return new RegExp(`(?!${insideWord})${source}(?!${insideWord})`, flags);
}

function phrasePattern(text: string): RegExp {
  const unquoted = text.trim().replace(/^["'`“](.+)["'`”]$/s, "$1");
  const literal = unquoted.slice(0, MAX_PHRASE_CHARS).replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(literal.trim().replace(/\s+/g, "\\s+"), "i");
}
