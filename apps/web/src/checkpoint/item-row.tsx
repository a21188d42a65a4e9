import type { Items, Part } from "@agent-continuity/core/packet/parts";
import type { CheckpointView, ItemView } from "@agent-continuity/core/wire/checkpoint-view";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { ActionButton } from "../parts/action-button.tsx";
import { Problem } from "../parts/states.tsx";
import { TextEditor } from "../parts/text-editor.tsx";
import { PositionLink } from "../session/position-link.tsx";
import { type Correction, STATEMENTS, TASKS } from "./corrections.ts";
import { ItemBody } from "./item-body.tsx";

export interface Correcting {
  checkpoint: CheckpointView;
  /** Absent for someone who may not. */
  correct: ((correction: Correction) => Promise<unknown>) | undefined;
}

export function ItemRow({ part, item, checkpoint, correct }: Correcting & { part: Part; item: Items[Part] }): VNode {
  const { id, position, text, stated_by, outdated_at } = fieldsOf(item);
  const statement = STATEMENTS[part];
  const [isEditing, setEditing] = useState(false);
  const ending = useAction();
  if (isEditing && correct && statement) {
    return (
      <TextEditor
        label={`The ${statement.noun}`}
        text={text}
        maxLength={statement.maxLength}
        onSave={(typed) => correct(statement.note(typed, id, checkpoint))}
        onClose={() => setEditing(false)}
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
      {correct && (statement || id) && (
        <div class="item-actions">
          {statement && (
            <button class="button small" onClick={() => setEditing(true)}>
              Edit
            </button>
          )}
          {id && TASKS.includes(part) && (
            <ActionButton action={ending} look="small" does={() => correct({ done: [id] })}>
              Done
            </ActionButton>
          )}
          {id && (
            <ActionButton action={ending} look="small" does={() => correct({ drop: [id] })}>
              Remove
            </ActionButton>
          )}
        </div>
      )}
    </div>
  );
}

export function fieldsOf(item: Items[Part]): Partial<ItemView> {
  return typeof item === "object" ? (item as Partial<ItemView>) : {};
}
