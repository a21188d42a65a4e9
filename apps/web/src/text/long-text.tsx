import { breakNear } from "@agent-continuity/core/search/excerpt";
import { bestOffset } from "@agent-continuity/core/search/marks";
import type { ComponentChildren, VNode } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { counted } from "../parts/wording.ts";
import { Marking } from "./marked.tsx";

const CHARS_AT_ONCE = 60_000;
/** What stays in sight on either side of a match. */
const MARGIN_CHARS = 2000;
const MAX_LINE_CHARS = 200;

/** Draws a stretch of a text of any length: its start, or the part that a search matched. The reader can widen it. */
export function LongText({ text, children }: { text: string; children: (part: string) => ComponentChildren }): VNode {
  const marker = useContext(Marking);
  const [[earlier, later], widen] = useState([0, 1] as [number, number]);
  const origin = useMemo(() => {
    const match = (marker && text.length > CHARS_AT_ONCE && bestOffset(text, marker)) || 0;
    return match + MARGIN_CHARS < CHARS_AT_ONCE ? 0 : match - MARGIN_CHARS;
  }, [text, marker]);
  const [start, end] = [-earlier, later].map((steps) => edgeAt(text, origin + steps * CHARS_AT_ONCE)) as [
    number,
    number,
  ];
  return (
    <>
      {start > 0 && (
        <button class="link" onClick={() => widen([earlier + 1, later])}>
          Show what comes before ({counted(start, "character")})
        </button>
      )}
      {children(text.slice(start, end))}
      {end < text.length && (
        <button class="link" onClick={() => widen([earlier, later + 1])}>
          Show what comes after ({counted(text.length - end, "character")})
        </button>
      )}
    </>
  );
}

function edgeAt(text: string, offset: number): number {
  if (offset <= 0) return 0;
  return offset >= text.length ? text.length : breakNear(text, offset, offset - MAX_LINE_CHARS);
}
