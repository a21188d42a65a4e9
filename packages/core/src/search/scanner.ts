import type { LogEvent } from "../events/event.ts";
import { type Match, matchOf, MAX_PER_KEY } from "./matches.ts";
import { passagesOf } from "./passages.ts";
import type { Query } from "./query.ts";
import { rootsOf } from "./terms.ts";

/** This much text is searched exactly as if it were indexed. */
const EXACT_CHARS = 2_000_000;
const MAX_CHARS = 200_000_000;
const MAX_ROOTS = 32;

/**
 * Searches events that are not yet indexed. Making terms is slow, so after a while it is done only for text in which
 * a plain comparison finds a word of the query that is still rare, or all of its words.
 */
export class Scanner {
  readonly matches: Match[] = [];
  readonly #query: Query;
  readonly #roots: string[];
  readonly #sightings = new Map<string, number>();
  #chars = 0;

  constructor(query: Query) {
    this.#query = query;
    this.#roots = [...new Set(rootsOf(query.text))].slice(0, MAX_ROOTS);
  }

  get isSpent(): boolean {
    return this.#chars > MAX_CHARS;
  }

  scan(sessionId: string, event: LogEvent): void {
    const place = { session_id: sessionId, branch_id: event.branch_id };
    for (const passage of passagesOf(event, (text) => this.#isPromising(text))) {
      this.matches.push(matchOf(passage, this.#query, place));
    }
  }

  #isPromising(text: string): boolean {
    this.#chars += text.length;
    if (this.#chars <= EXACT_CHARS) return true;
    const lower = text.toLowerCase();
    const found = this.#roots.filter((root) => lower.includes(root));
    const signs = found.length > 1 && found.length === this.#roots.length ? [...found, found.join(" ")] : found;
    return signs.map((sign) => this.#sight(sign)).some((count) => count <= MAX_PER_KEY);
  }

  #sight(sign: string): number {
    const count = (this.#sightings.get(sign) ?? 0) + 1;
    this.#sightings.set(sign, count);
    return count;
  }
}
