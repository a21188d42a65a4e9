// In the event that a search led to: marks the words that matched, and brings the best of them into sight.
import { eventText } from "@agent-continuity/core/search/event-text";
import { quoteSpans, spanAround } from "@agent-continuity/core/search/excerpt";
import { bestMark, bestOffset, markerFor } from "@agent-continuity/core/search/marks";
import { parseQuery } from "@agent-continuity/core/search/query";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useScope } from "../session/scope.ts";
import { Marked, Marking } from "../text/marked.tsx";
import type { Jump } from "./event-window.ts";
import type { ShownEvent } from "./shown-event.ts";

/** Marks within about two lines count as one place. */
const PLACE_PX = 40;
const EXCERPT_REACH_CHARS = 200;

/** A row is made anew when the reader scrolls back to it, and must not pull them to its match again. */
const followed = new WeakSet<Jump>();

export function Match({
  event,
  words,
  children,
}: {
  event: ShownEvent;
  words: string;
  children: ComponentChildren;
}): VNode {
  const { jump } = useScope().timeline.state.value;
  const body = useRef<HTMLDivElement>(null);
  const text = useMemo(() => eventText(event), [event]);
  const marker = useMemo(() => markerFor(parseQuery(words), text), [words, text]);
  /** Search also reads what a row leaves out, such as a link's address or a command's description. */
  const [excerpt, setExcerpt] = useState<string>();

  useEffect(() => {
    if (!body.current || event.clipped) return;
    const mark = bestMarkIn(body.current.querySelector(`[data-event="${event.position}"]`)) ?? bestMarkIn(body.current);
    if (!mark) {
      const offset = bestOffset(text, marker);
      setExcerpt(offset === undefined ? undefined : quoteSpans(text, [spanAround(text, offset, EXCERPT_REACH_CHARS)]));
      return;
    }
    centre(mark, mark.closest("pre, table"));
    if (jump?.position !== event.position || jump.offset !== undefined || followed.has(jump)) return;
    followed.add(jump);
    centre(mark, mark.closest(".scroller"));
  }, [marker, jump, excerpt, event.clipped]);

  return (
    <Marking value={marker}>
      <div ref={body}>
        {children}
        {excerpt && (
          <pre class="excerpt">
            <Marked text={excerpt} />
          </pre>
        )}
      </div>
    </Marking>
  );
}

function bestMarkIn(part: Element | null): Element | undefined {
  const marks = [...(part?.querySelectorAll("mark") ?? [])];
  const placed = marks.map((mark) => ({ mark, at: mark.getBoundingClientRect().top, text: mark.textContent }));
  return bestMark(placed, PLACE_PX)?.mark;
}

/** Moves only this frame, and only if the mark is not well inside it. */
function centre(mark: Element, frame: Element | null): void {
  if (!frame) return;
  const [inner, outer] = [mark.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.top + outer.height * 0.75) {
    frame.scrollTop += inner.top - outer.top - outer.height / 2;
  }
  if (inner.right > outer.right) frame.scrollLeft += inner.right - outer.right + outer.width / 4;
}
