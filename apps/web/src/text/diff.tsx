import type { VNode } from "preact";
import { counted } from "../parts/wording.ts";
import type { DiffLine } from "./diff-lines.ts";

const MAX_LINES = 1000;
const ELEMENTS = { added: "ins", removed: "del", same: "span", heading: "b" } as const;

export function Diff({ lines }: { lines: DiffLine[] }): VNode {
  return (
    <pre class="diff">
      {lines.slice(0, MAX_LINES).map(({ kind, text }, index) => {
        const Line = ELEMENTS[kind];
        return <Line key={index}>{`${text}\n`}</Line>;
      })}
      {lines.length > MAX_LINES && <b>and {counted(lines.length - MAX_LINES, "more line")}</b>}
    </pre>
  );
}

export function DiffSize({ lines }: { lines: DiffLine[] }): VNode {
  const countOf = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return (
    <span class="diff-size">
      <ins>+{countOf("added")}</ins> <del>−{countOf("removed")}</del>
    </span>
  );
}
