import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { VNode } from "preact";

/** A path on one line. Where room is short its folders give way, and the file's name stays. */
export function FilePath({ path }: { path: string }): VNode {
  const shown = forTerminal(path);
  const nameStart = shown.search(/[^/\\]*[/\\]?$/);
  return (
    <span class="file-path" title={shown}>
      <span>{shown.slice(0, nameStart)}</span>
      <span>{shown.slice(nameStart)}</span>
    </span>
  );
}
