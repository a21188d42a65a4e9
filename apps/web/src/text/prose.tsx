import { cutText } from "@agent-continuity/core/text/cut";
import type { VNode } from "preact";
import { Markdown, Verbatim } from "./markdown.tsx";

const FOLDED_CHARS = 2500;

export interface Fold {
  isOpen: boolean;
  toggle: () => void;
}

/** A text that shows only its start, when it is long, until the reader asks for the rest. */
export function Prose({ text, isMarkdown, fold }: { text: string; isMarkdown: boolean; fold: Fold }): VNode {
  const Text = isMarkdown ? Markdown : Verbatim;
  return (
    <>
      <Text text={fold.isOpen ? text : cutText(text, FOLDED_CHARS)} />
      {text.length > FOLDED_CHARS && (
        <button class="link" aria-expanded={fold.isOpen} onClick={fold.toggle}>
          {fold.isOpen ? "Show less" : "Show more"}
        </button>
      )}
    </>
  );
}
