import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { VNode } from "preact";
import { Command } from "./command.tsx";
import { Marked } from "./marked.tsx";

/** Plain text in which only `code` is set apart. */
export function WithCode({ text }: { text: string }): VNode {
  const pieces = forTerminal(text).split(/`([^`\n]+)`/);
  return (
    <>
      {pieces.map((piece, index) =>
        index % 2 === 1 ? (
          <code key={index}>
            <Command text={piece} />
          </code>
        ) : (
          <Marked key={index} text={piece} />
        ),
      )}
    </>
  );
}
