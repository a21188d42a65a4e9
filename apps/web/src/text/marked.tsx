import type { Marker } from "@agent-continuity/core/search/marks";
import { type Context, createContext, type VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";

/** Around a search's hit: which of its words matched. */
export const Marking: Context<Marker | undefined> = createContext<Marker | undefined>(undefined);

export function Marked({ text }: { text: string }): VNode {
  const marker = useContext(Marking);
  return useMemo(() => {
    const spans = marker?.(text) ?? [];
    const pieces = spans.flatMap(([start, end], index) => [
      text.slice(spans[index - 1]?.[1] ?? 0, start),
      <mark key={start}>{text.slice(start, end)}</mark>,
    ]);
    return <>{[...pieces, text.slice(spans.at(-1)?.[1] ?? 0)]}</>;
  }, [text, marker]);
}
