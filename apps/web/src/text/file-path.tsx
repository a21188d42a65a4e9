import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { VNode } from "preact";
import { Marked } from "./marked.tsx";

/** A path on one line. Where room is short its folders give way, and the file's name stays. */
export function FilePath({ path }: { path: string }): VNode {
  const shown = forTerminal(path);
  const nameStart = Math.max(...["/", "\\"].map((separator) => shown.slice(0, -1).lastIndexOf(separator))) + 1;
  return (
    <span class="file-path" title={shown}>
      <span>
        <Marked text={shown.slice(0, nameStart)} />
      </span>
      <span>
        <Marked text={shown.slice(nameStart)} />
      </span>
    </span>
  );
}
