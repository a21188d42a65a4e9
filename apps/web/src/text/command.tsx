import type { VNode } from "preact";
import { Marked } from "./marked.tsx";

/** A word with a hyphen, if it is short enough for a phone's line. */
const HYPHENATED = /(?<!\S)(?=\S{1,28}(?!\S))(\S*-\S*)/;

/** A command that wraps between its words. A browser would also wrap after the hyphens of `--with`. */
export function Command({ text }: { text: string }): VNode {
  return (
    <>
      {text.split(HYPHENATED).map((piece, index) => (
        <span key={index} class={index % 2 === 1 ? "unbroken" : undefined}>
          <Marked text={piece} />
        </span>
      ))}
    </>
  );
}
