import { cutText } from "@agent-continuity/core/text/cut";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Markdown } from "./markdown.tsx";

const FOLDED_CHARS = 2500;

/** Markdown that shows only its start, when it is long, until the reader asks for the rest. */
export function Prose({ text, unfolded = false }: { text: string; unfolded?: boolean }): VNode {
  const [chosen, choose] = useState<boolean>();
  const isWhole = chosen ?? unfolded;
  return (
    <>
      <Markdown text={isWhole ? text : cutText(text, FOLDED_CHARS)} />
      {text.length > FOLDED_CHARS && (
        <button class="link" aria-expanded={isWhole} onClick={() => choose(!isWhole)}>
          {isWhole ? "Show less" : "Show more"}
        </button>
      )}
    </>
  );
}
