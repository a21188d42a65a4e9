import { gistOfCommand } from "@agent-continuity/core/checkpoint/command-gist";
import { readable } from "@agent-continuity/core/checkpoint/quote";
import { intentOf } from "@agent-continuity/core/events/intent";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { plainValue } from "@agent-continuity/core/search/event-text";
import { head, oneLine } from "@agent-continuity/core/text/cut";
import type { RunView } from "@agent-continuity/core/wire/runs";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Counts, Diff } from "../diff/diff.tsx";
import { diffOfEdits } from "../diff/edits.ts";
import { splitAtDiffs } from "../diff/unified.ts";
import { Badge } from "../parts/badges.tsx";
import { Icon } from "../parts/icon.tsx";
import { Loading } from "../parts/states.tsx";
import { Command } from "../text/command.tsx";
import { FilePath } from "../text/file-path.tsx";
import { LongText } from "../text/long-text.tsx";
import { Marked } from "../text/marked.tsx";
import type { Fold } from "../text/prose.tsx";
import { editsOf, type ShownEvent } from "./shown-event.ts";
import { verdictOf } from "./verdict.ts";

const GIST_CHARS = 200;

interface Step {
  call?: ShownEvent<"tool.called">;
  result?: ShownEvent<"tool.returned">;
  run?: RunView;
}

/** A tool's call and its result, folded into one line. What is folded is not in the document at all. */
export function ToolStep({ fold, ...step }: Step & { fold: Fold }): VNode {
  const { call, result } = step;
  const intent = useMemo(() => (call ? intentOf(call) : null), [call]);
  const verdict = useMemo(() => result && verdictOf(result, intent), [result, intent]);
  const counts = result?.lineCounts ?? call?.lineCounts;
  const toggle = (event: Event) => {
    event.preventDefault();
    fold.toggle();
  };
  return (
    <details class="tool" open={fold.isOpen}>
      <summary onClick={toggle}>
        <Icon name="chevron" />
        <span class="tool-name">{call?.name ?? "Result"}</span>
        <Gist {...step} intent={intent} />
        {verdict ? <Badge tone={verdict.tone}>{verdict.text}</Badge> : counts && <Counts counts={counts} />}
      </summary>
      {fold.isOpen && (
        <div class="tool-detail">
          <Input {...step} intent={intent} />
          {result && <Output result={result} />}
        </div>
      )}
    </details>
  );
}

function Gist({ call, result, run, intent }: Step & { intent: ToolIntent | null }): VNode {
  if (intent?.kind === "read" || intent?.kind === "edit") {
    const [first = "", ...others] = intent.paths;
    return (
      <>
        <FilePath path={fromTop(first, run)} />
        {others.length > 0 && <span class="tool-more">and {others.length} more</span>}
      </>
    );
  }
  const gist = call ? gistOf(call.input, intent, run) : (result?.output ?? "");
  return <span class="tool-gist">{oneLine(head(fromTop(gist, run), GIST_CHARS))}</span>;
}

function gistOf(input: unknown, intent: ToolIntent | null, run?: RunView): string {
  if (intent?.kind === "shell") return gistOfCommand(readable(intent.command), run?.cwd ?? null);
  if (intent?.kind === "search") return intent.query;
  if (intent?.kind === "delegate") return intent.task;
  return intent ? "" : plainValue(input);
}

/** Paths from the top of the work tree, since the rest is the same in every row. */
function fromTop(text: string, run?: RunView): string {
  return readable(text, run?.work_tree ?? run?.cwd ?? null);
}

function Input({ call, result, run, intent }: Step & { intent: ToolIntent | null }): VNode | null {
  // A result knows better what changed, where the call wrote a whole file over an older one.
  const editor = result?.edits ? result : call;
  const files = useMemo(() => {
    const edits = (editor && editsOf(editor)) ?? [];
    return diffOfEdits(edits.map((edit) => ({ ...edit, path: fromTop(edit.path, run) })));
  }, [editor, run?.run_id]);
  if (files.length > 0) return editor?.clipped ? <Loading /> : <Diff files={files} />;
  if (!call) return null;
  const isShell = intent?.kind === "shell";
  const text = isShell ? `$ ${intent.command}` : plainValue(call.input);
  const Text = isShell ? Command : Marked;
  return (
    <LongText text={text}>
      {(part) =>
        part && (
          <pre>
            <Text text={part} />
          </pre>
        )
      }
    </LongText>
  );
}

function Output({ result }: { result: ShownEvent<"tool.returned"> }): VNode {
  return (
    <div class="tool-output" data-event={result.position}>
      <LongText text={result.output || "(no output)"}>{(part) => <Printed text={part} />}</LongText>
    </div>
  );
}

function Printed({ text }: { text: string }): VNode {
  const pieces = useMemo(() => splitAtDiffs(text), [text]);
  return (
    <>
      {pieces.map((piece, index) =>
        typeof piece === "string" ? (
          piece.trim() && (
            <pre key={index} class="output">
              <Marked text={piece} />
            </pre>
          )
        ) : (
          <Diff key={index} files={piece} />
        ),
      )}
    </>
  );
}
