import { omittedLine } from "@agent-continuity/core/packet/lines";
import type { Part } from "@agent-continuity/core/packet/items";
import { describePart } from "@agent-continuity/core/packet/parts";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { forThePage } from "../api/explain.ts";
import { useQuery } from "../api/use-query.ts";
import { Loaded } from "../parts/states.tsx";
import { TextEditor } from "../parts/text-editor.tsx";
import { mayWriteTo } from "../session/permissions.ts";
import { useScope } from "../session/scope.ts";
import { type Correction, STATEMENTS } from "./corrections.ts";
import { FileLinks } from "./file-links.tsx";
import { type Correcting, fieldsOf, ItemRow } from "./item-row.tsx";
import { itemsOf, type Section, SECTIONS } from "./sections.ts";
import { WithPositions } from "./words.tsx";

type Props = Pick<Correcting, "correct"> & { shown: Output<"getCheckpoint"> };

const ITEMS_AT_FIRST = 5;
const FILE_PARTS = ["files_changed", "files_deleted", "files_renamed", "files_in_use"] as const;

export function CheckpointPanel(): VNode {
  const { line, version } = useScope();
  const query = useQuery((signal) => call("getCheckpoint", line, { signal }), [line, version]);
  const correct = (correction: Correction) => call("noteCheckpoint", { ...line, ...correction }).then(query.reload);
  return <Loaded query={query}>{(shown) => <Checkpoint shown={shown} correct={correct} />}</Loaded>;
}

function Checkpoint({ shown, correct }: Props): VNode {
  const notices = itemsOf(shown, "notices").map(forThePage).filter(Boolean);
  const isEmpty = SECTIONS.every(({ parts }) => parts.every((part) => itemsOf(shown, part).length === 0));
  return (
    <>
      {isEmpty && (
        <p class="notice">Nothing is recorded yet. The goal, the plan and the decisions will show up here.</p>
      )}
      {notices.length > 0 && (
        <div class="notice">
          {notices.map((notice) => (
            <WithPositions key={notice} text={notice} />
          ))}
        </div>
      )}
      {SECTIONS.map((section) => (
        <SectionView key={section.heading} section={section} shown={shown} correct={correct} />
      ))}
    </>
  );
}

function SectionView({ section: { heading, parts }, shown, correct }: Props & { section: Section }): VNode | null {
  const scope = useScope();
  const [isAdding, setAdding] = useState(false);
  const filled = parts.filter((part) => itemsOf(shown, part).length > 0);
  const open = parts.find((part) => STATEMENTS[part] && (describePart(part).list || !filled.includes(part)));
  const statement = open && (isAdding || mayWriteTo(scope, scope.branch)) && STATEMENTS[open];
  if (filled.length === 0 && !statement) return null;
  return (
    <section class="part" aria-label={heading}>
      <div class="spread">
        <h2>{heading}</h2>
        {statement && (
          <button class="link" onClick={() => setAdding(true)}>
            Add a {statement.noun}
          </button>
        )}
      </div>
      {filled.map((part) => (
        <PartView key={part} part={part} shown={shown} correct={correct} />
      ))}
      {isAdding && statement && (
        <TextEditor
          label={`A new ${statement.noun}`}
          maxLength={statement.maxLength}
          onSave={(text) => correct(statement.note(text, undefined, shown.checkpoint))}
          onClose={() => setAdding(false)}
        />
      )}
    </section>
  );
}

function PartView({ part, shown, correct }: Props & { part: Part }): VNode {
  const { checkpoint, edited_files } = shown;
  const { label, list, inOrder, counted } = describePart(part);
  const [isWhole, setWhole] = useState(counted === true || part in STATEMENTS);
  const [saved, onSaved] = useState<string>();
  const all = itemsOf(shown, part);
  const few = inOrder ? all.slice(-ITEMS_AT_FIRST) : all.slice(0, ITEMS_AT_FIRST);
  const filePart = FILE_PARTS.find((each) => each === part);
  const missing: number | undefined = Reflect.get(checkpoint.omitted ?? {}, part);
  return (
    <>
      {label && <p class="muted small">{label.replace(/:\s*$/, "")}</p>}
      {filePart ? (
        <FileLinks files={itemsOf(shown, filePart)} edited={edited_files} />
      ) : (
        (isWhole ? all : few).map((item, index) => (
          <ItemRow
            key={(list && fieldsOf(item).id) ?? index}
            {...{ part, item, checkpoint, correct, saved, onSaved }}
          />
        ))
      )}
      {!filePart && !isWhole && all.length > few.length && (
        <button class="link" onClick={() => setWhole(true)}>
          Show all {all.length}
        </button>
      )}
      {missing && <p class="muted small">{omittedLine({ [part]: missing })}</p>}
    </>
  );
}
