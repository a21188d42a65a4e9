// The code that the agent has in hand: the names that it keeps using, and a few lines that show each of them.
import { oneLine } from "../text/cut.ts";
import { cutExcerpts, mostTelling, namesIn } from "./excerpt.ts";
import { type Heat, USE, warmed } from "./heat.ts";
import type { Quote } from "./quote.ts";

export interface Excerpt extends Quote {
  path: string | null;
  /** Where no one file is known, the call that it came from. */
  call: string | null;
  source: "written" | "read";
}

export interface Code {
  names: Heat;
  /** In the order in which they were seen. */
  excerpts: Excerpt[];
}

const MAX_NAMES = 200;
const EXCERPTS_PER_EVENT = 16;
/** Thinning is the costly step, so it makes room for several events. */
const THIN_ABOVE = 72;
const THIN_TO = 40;
/** Seeing a name says less about what comes next than writing or saying it does. */
const READ_SHARE = 0.5;
/** A line this short, such as a closing brace, could be anywhere. */
const DISTINCT_LINE_CHARS = 12;

export function heedNames(code: Code, text: string, source: Excerpt["source"] = "written"): void {
  code.names = warmed(code.names, gainsFrom(text, source), MAX_NAMES);
}

export function keepCode(code: Code, origin: Omit<Excerpt, "text">, text: string): void {
  const gains = gainsFrom(text, origin.source);
  if (gains.size === 0) return;
  code.names = warmed(code.names, gains, MAX_NAMES);
  const heat = new Map([...gains, ...code.names]);
  const fresh = cutExcerpts(text).map((excerpt) => ({ ...origin, text: excerpt }));
  code.excerpts.push(...bestOf(fresh, heat, EXCERPTS_PER_EVENT));
  if (code.excerpts.length > THIN_ABOVE) code.excerpts = bestOf(code.excerpts, heat, THIN_TO);
}

/** Drops the excerpts that an edit made untrue: those with a line that it removed, or with null, all of the file's. */
export function forgetCode(code: Code, paths: readonly string[], removed: readonly string[] | null): void {
  const lines = removed?.map(oneLine).filter((line) => line.length >= DISTINCT_LINE_CHARS);
  code.excerpts = code.excerpts.filter(({ path, text }) => {
    if (!lines) return path === null || !paths.includes(path);
    return (path !== null && !paths.includes(path)) || !lines.some((line) => text.includes(line));
  });
}

function bestOf(excerpts: Excerpt[], heat: ReadonlyMap<string, number>, max: number): Excerpt[] {
  const best = new Set(mostTelling(excerpts, heat, max));
  return excerpts.filter((excerpt) => best.has(excerpt));
}

/** A name that recurs within one text counts for a little more each time. */
function gainsFrom(text: string, source: Excerpt["source"]): Map<string, number> {
  const use = source === "read" ? USE * READ_SHARE : USE;
  const counts = new Map<string, number>();
  for (const name of namesIn(text)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map([...counts].map(([name, count]) => [name, Math.round(use * Math.sqrt(Math.sqrt(count)))]));
}
