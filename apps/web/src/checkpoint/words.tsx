import type { VNode } from "preact";
import { Folded } from "../parts/folded.tsx";
import { PositionLink } from "../session/position-link.tsx";
import { Verbatim } from "../text/markdown.tsx";
import { WithCode } from "../text/with-code.tsx";

/** What a person wrote, as they wrote it. */
export function Words({ text }: { text: string }): VNode {
  return (
    <Folded>
      <Verbatim text={text} />
    </Folded>
  );
}

/** The product's own sentences, in which #12 is a position. In what they quote, it may be an issue's number. */
export function WithPositions({ text }: { text: string }): VNode {
  const pieces = text.split(/(`[^`]*`|: .*$|#\d+)/s);
  return (
    <p>
      {pieces.map((piece, index) =>
        /^#\d+$/.test(piece) ? (
          <PositionLink key={index} position={Number(piece.slice(1))} />
        ) : (
          <WithCode key={index} text={piece} />
        ),
      )}
    </p>
  );
}
