import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { VNode } from "preact";
import { Badge } from "../parts/badges.tsx";
import { Folded } from "../parts/folded.tsx";

interface Props {
  check: { text: string; output?: string; exit_code?: number; edited_since?: true };
  outcome?: "passed" | "failed";
}

/** A command, with how it ended and the lines that tell why. */
export function Check({ check: { text, output, exit_code, edited_since }, outcome }: Props): VNode {
  return (
    <Folded>
      <p class="check-line">
        <code>{forTerminal(text)}</code>
        {outcome === "failed" && <Badge tone="bad">{exit_code ? `Exit ${exit_code}` : "Failed"}</Badge>}
        {outcome === "passed" && <Badge tone={edited_since ? "plain" : "good"}>Passed</Badge>}
        {edited_since && (
          <Badge tone="warning">{outcome === "passed" ? "before later edits" : "not rerun since later edits"}</Badge>
        )}
      </p>
      {output && <pre class="check-output">{forTerminal(output)}</pre>}
    </Folded>
  );
}
