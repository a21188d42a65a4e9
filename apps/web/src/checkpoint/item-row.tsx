import type { Items, Part } from "@agent-continuity/core/packet/items";
import type { CheckpointView, ItemView } from "@agent-continuity/core/wire/checkpoint-view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { ActionButton } from "../parts/action-button.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Problem } from "../parts/states.tsx";
import { TextEditor } from "../parts/text-editor.tsx";
import { mayWriteTo } from "../session/permissions.ts";
import { PositionLink } from "../session/position-link.tsx";
import { useScope } from "../session/scope.ts";
import { type Correction, STATEMENTS, TASKS } from "./corrections.ts";
import { ItemBody } from "./item-body.tsx";

export interface Correcting {
  checkpoint: CheckpointView;
  correct: (correction: Correction) => Promise<unknown>;
}

interface Props extends Correcting {
  part: Part;
  item: Items[Part];
  /** The text that was last saved in this part. A reworded item is a new one, and may stand elsewhere in its list. */
  saved?: string;
  onSaved: (text: string) => void;
}

export function ItemRow({ part, item, checkpoint, correct, saved, onSaved }: Props): VNode {
  const { id, position, text, stated_by, outdated_at } = fieldsOf(item);
  const statement = STATEMENTS[part];
  const [doing, setDoing] = useState<"edit" | "remove">();
  const stop = () => setDoing(undefined);
  const scope = useScope();
  const ending = useAction();
  const editButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (saved !== undefined && saved === text) editButton.current?.focus();
  }, [saved, text]);
  if (doing === "edit" && statement) {
    return (
      <TextEditor
        label={`The ${statement.noun}`}
        text={text}
        maxLength={statement.maxLength}
        onSave={(typed) => correct(statement.note(typed, id, checkpoint)).then(() => onSaved(typed))}
        onClose={stop}
      />
    );
  }
  return (
    <div class="item">
      <div>
        <ItemBody part={part} item={item} />
        {stated_by && <p class="muted small">Noted by an agent</p>}
        {outdated_at && (
          <p class="muted small">
            Perhaps outdated: see <PositionLink position={outdated_at} />
          </p>
        )}
        <Problem error={ending.error} />
      </div>
      {position !== undefined && <PositionLink position={position} />}
      {mayWriteTo(scope, scope.branch) && (statement || id) && (
        <div class="item-actions">
          {statement && (
            <button class="button small" ref={editButton} onClick={() => setDoing("edit")}>
              Edit
            </button>
          )}
          {id && TASKS.includes(part) && (
            <ActionButton action={ending} look="small" does={() => correct({ done: [id] })}>
              Done
            </ActionButton>
          )}
          {id && (
            <button class="button small" onClick={() => setDoing("remove")}>
              Remove
            </button>
          )}
        </div>
      )}
      {doing === "remove" && id && (
        <Dialog
          title="Remove this from the checkpoint?"
          verb="Remove"
          isGrave
          onSubmit={() => correct({ drop: [id] })}
          onClose={stop}
        >
          <ItemBody part={part} item={item} />
          <p class="muted">Whoever continues the task is no longer told it. It stays in the timeline.</p>
        </Dialog>
      )}
    </div>
  );
}

export function fieldsOf(item: Items[Part]): Partial<ItemView> {
  return typeof item === "object" ? (item as Partial<ItemView>) : {};
}
