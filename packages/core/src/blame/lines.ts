// Lines as blame compares them: a formatter that changes only spacing does not change who wrote a line.

const TELLING = /(?:[\p{L}\p{N}][^\p{L}\p{N}]*){3}/u;

export function splitLines(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

export function essenceOf(line: string): string {
  return line.replace(/\s+/g, "");
}

/** A line such as `}` could be anyone's, and is only ever known by its neighbours. */
export function hasWords(essence: string): boolean {
  return TELLING.test(essence);
}
