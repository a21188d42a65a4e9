// What a person can do to each part, as the note that does it.
import type { Part } from "@agent-continuity/core/packet/items";
import type { CheckpointView } from "@agent-continuity/core/wire/checkpoint-view";
import type { Input } from "@agent-continuity/core/wire/contract";

export type Correction = Omit<Input<"noteCheckpoint">, "session_id" | "branch">;

export interface Statement {
  noun: string;
  /** The checkpoint keeps no more. */
  maxLength: number;
  /** States `text`, in place of the item `id` if there is one. */
  note(text: string, id: string | undefined, checkpoint: CheckpointView): Correction;
}

const ITEM_CHARS = 600;
const dropping = (id: string | undefined) => (id === undefined ? [] : [id]);

const rule: Statement = {
  noun: "rule",
  maxLength: ITEM_CHARS,
  note: (text, id) => ({ rules: [text], drop: dropping(id) }),
};

export const STATEMENTS: Partial<Record<Part, Statement>> = {
  goal: { noun: "goal", maxLength: 6000, note: (goal) => ({ goal }) },
  rules: rule,
  earlier_rules: rule,
  decisions: {
    noun: "decision",
    maxLength: ITEM_CHARS,
    note: (text, id) => ({ decisions: [text], drop: dropping(id) }),
  },
  noted_actions: {
    noun: "next step",
    maxLength: ITEM_CHARS,
    // New steps replace all the old. Naming those has the note refused if someone else has changed them meanwhile.
    note(text, id, { noted_actions: steps = [] }) {
      const texts = steps.map((step) => (step.id === id ? text : step.text));
      return { next_actions: id ? texts : [...texts, text], drop: steps.map((step) => step.id) };
    },
  },
};

/** Their items can be ticked off. Any item with an id can be removed. */
export const TASKS: Part[] = ["noted_actions", "plan", "earlier_plan"];
