// Lines as blame compares them: a formatter that changes only spacing does not change who wrote a line.

export interface Line {
  text: string;
  /** The text without any spacing. */
  essence: string;
}

const CLOSING = /^(?:$|[)\]}]|<\/|\*\/|(?:end|fi|done|esac)$)/;
const THREE_LETTERS = /(?:[\p{L}\p{N}][^\p{L}\p{N}]*){3}/u;

export function splitLines(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

export function essenceOf(line: string): string {
  return line.replace(/\s+/g, "");
}

/** A line such as `}` could be anyone's, and is only ever known by its neighbours. */
export function hasWords(essence: string): boolean {
  return THREE_LETTERS.test(essence);
}

export function lineOf(text: string): Line {
  return { text, essence: essenceOf(text) };
}

export function indentOf({ text }: Line): string {
  return text.slice(0, text.length - text.trimStart().length);
}

/** An empty line, or one such as `}` or `end`, belongs with what is above it. */
export function closesSomething({ essence }: Line): boolean {
  return CLOSING.test(essence);
}

/**
 * Where the same lines come twice, the text does not say at which of them one author's piece ends and the next begins.
 * This gives the first and last of the indexes at which a piece would most likely begin: the least indented that close
 * nothing, or else an empty line.
 */
export function likelyStarts(lines: readonly Line[]): [first: number, last: number] {
  const depths = lines.map((line) => {
    if (line.essence === "") return Number.MAX_SAFE_INTEGER;
    return closesSomething(line) ? Infinity : indentOf(line).length;
  });
  const least = depths.reduce((one, other) => Math.min(one, other));
  return [depths.indexOf(least), depths.lastIndexOf(least)];
}
