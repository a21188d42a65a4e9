// Cutting code into short excerpts, and choosing those that show the most of the names in use.
import { oneLine } from "../text/cut.ts";

/** An excerpt with fewer words shows a name without showing what it is. */
const MIN_WORDS = 12;
const MAX_LINES = 8;
const MAX_CHARS = 320;
/** What an excerpt costs beside its own characters: its heading. */
const HEADING_CHARS = 50;
/** A declaration tells a reader more about a name than a use does. */
const DECLARATION_BONUS = 1.3;

const WORD = /\w+/g;
/** `camelCase` or `snake_case`, which ordinary words never are. Long runs of digits mean a hash or an id. */
const NAME = /^(?!.*\d{3})[A-Za-z_]\w{0,40}(?:[a-z\d][A-Z]|[A-Za-z]_[A-Za-z])\w{0,40}$/;
const DECLARATION = /^\S{0,80}\s?(?:export|func|function|def|class|type|interface|struct|enum|fn|pub|async|impl) /;
/** A line that a diff removes, a diff's own mark, a line that is only a path, or one with a checksum. */
const NOT_CODE =
  /^(?:-(?! \S)|@@|\*\*\* |\+\+\+ |diff --git )|^[ AMD?-]{0,8}[\w.@-]{1,80}(?:\/[\w.@-]{1,80}){1,20}$|[\dA-Za-z+]{40}/;

export function namesIn(text: string): string[] {
  return (text.match(WORD) ?? []).filter(isName);
}

/** Runs of whole lines, each starting at a line that holds a name. */
export function cutExcerpts(text: string): string[] {
  const lines = text.split("\n").map((line) => (line.length > MAX_CHARS || NOT_CODE.test(line) ? null : oneLine(line)));
  const words = lines.map((line) => line?.match(WORD) ?? []);
  const excerpts: string[] = [];
  for (let first = 0; first < lines.length; first += 1) {
    if (!words[first]?.some(isName)) continue;
    let [start, end, count] = [first, first, 0];
    const grows = (index: number): boolean =>
      count < MIN_WORDS && end - start < MAX_LINES && typeof lines[index] === "string";
    for (; grows(end); end += 1) count += words[end]?.length ?? 0;
    for (; grows(start - 1); start -= 1) count += words[start - 1]?.length ?? 0;
    const excerpt = lines.slice(start, end).join("\n");
    if (count < MIN_WORDS || excerpt.length > MAX_CHARS) continue;
    excerpts.push(excerpt);
    first = end - 1;
  }
  return excerpts;
}

/** Up to `max` excerpts, the most telling first: each adds the most heat, for its size, that those before it lack. */
export function mostTelling<T extends { text: string }>(
  excerpts: readonly T[],
  heat: ReadonlyMap<string, number>,
  max: number,
): T[] {
  const shown = new Set<string>();
  const candidates = excerpts.map((excerpt) => {
    const names = [...new Set(namesIn(excerpt.text))];
    const worth = (DECLARATION.test(excerpt.text) ? DECLARATION_BONUS : 1) / (excerpt.text.length + HEADING_CHARS);
    const rate = (): number =>
      worth * names.reduce((sum, name) => sum + (shown.has(name) ? 0 : (heat.get(name) ?? 1)), 0);
    return { excerpt, names, rate, value: rate() };
  });
  const chosen: T[] = [];
  while (chosen.length < max && candidates.length > 0) {
    // Values only fall, so the best is the first that keeps its value when rated again. Of equals, the latest wins.
    const best = candidates.reduce((leader, each) => (each.value >= leader.value ? each : leader));
    const before = best.value;
    best.value = best.rate();
    if (before === 0) break;
    if (best.value < before) continue;
    chosen.push(best.excerpt);
    for (const name of best.names) shown.add(name);
    best.value = 0;
  }
  return chosen;
}

function isName(word: string): boolean {
  return word.length > 4 && NAME.test(word);
}
