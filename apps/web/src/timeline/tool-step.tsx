import { intentOf } from "@agent-continuity/core/events/intent";
import { outcomeRemark } from "@agent-continuity/core/events/remarks";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { head, oneLine } from "@agent-continuity/core/text/cut";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Diff, DiffSize } from "../diff/diff.tsx";
import { diffOfEdits } from "../diff/edits.ts";
import { splitAtDiffs } from "../diff/unified.ts";
import { Badge } from "../parts/badges.tsx";
import { Icon } from "../parts/icon.tsx";
import { Caveats } from "./caveats.tsx";
import type { ShownEvent } from "./shown-event.ts";

const GIST_CHARS = 200;

type Call = ShownEvent<"tool.called">;
type Result = ShownEvent<"tool.returned">;

/** A tool's call and its result, folded into one line. What is folded is not in the document at all. */
export function ToolStep({ call, result, isTarget }: { call?: Call; result?: Result; isTarget: boolean }): VNode {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? isTarget;
  const intent = useMemo(() => (call ? intentOf(call) : null), [call]);
  const edit = useMemo(
    () => diffOfEdits(result?.edits ?? (intent?.kind === "edit" ? intent.edits : []) ?? []),
    [intent, result],
  );
  const toggle = (event: Event) => {
    event.preventDefault();
    choose(!isOpen);
  };
  return (
    <details class="tool" open={isOpen}>
      <summary onClick={toggle}>
        <Icon name="chevron" />
        <span class="tool-name">{call?.name ?? "Result"}</span>
        <span class="tool-gist">{oneLine(head(call ? gistOf(call, intent) : (result?.output ?? ""), GIST_CHARS))}</span>
        {edit.length > 0 && !result?.no_outcome && <DiffSize files={edit} />}
        {result && <Outcome result={result} />}
      </summary>
      {isOpen && (
        <div class="tool-detail">
          {edit.length > 0 ? <Diff files={edit} /> : call && <pre>{inputOf(call)}</pre>}
          {call && <Caveats event={call} />}
          {result && <Output text={result.output} />}
          {result && <Caveats event={result} />}
        </div>
      )}
    </details>
  );
}

function Outcome({ result }: { result: Result }): VNode | null {
  const remark = outcomeRemark(result);
  if (remark === undefined) return null;
  const unfinished = result.no_outcome === "background" ? "plain" : "warning";
  return <Badge tone={result.no_outcome ? unfinished : "bad"}>{remark}</Badge>;
}

function Output({ text }: { text: string }): VNode {
  return (
    <>
      {splitAtDiffs(text || "(no output)").map((piece, index) =>
        typeof piece === "string" ? (
          <pre key={index} class="output">
            {piece}
          </pre>
        ) : (
          <Diff key={index} files={piece} />
        ),
      )}
    </>
  );
}

function gistOf({ input }: Call, intent: ToolIntent | null): string {
  switch (intent?.kind) {
    case "shell":
      return intent.command;
    case "read":
    case "edit":
      return intent.paths.join(", ");
    case "search":
      return intent.query;
    case "delegate":
      return intent.task;
    case "plan":
      return "";
    case undefined:
      return typeof input === "string" ? input : JSON.stringify(input);
  }
}

function inputOf({ intent, input }: Call): string {
  if (intent?.kind === "shell") return `$ ${intent.command}`;
  return typeof input === "string" ? input : JSON.stringify(input, null, 2);
}
