// What was stated with `checkpoint`, and its corrections.
import { ContinuityError } from "../errors.ts";
import type { Body, LogEvent } from "../events/event.ts";
import { cutMiddle, cutText } from "../text/cut.ts";
import { addDecision } from "./decisions.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type Item, type ItemKind, itemOf } from "./item.ts";
import { dropMergedDecisions } from "./merges.ts";
import { readable } from "./quote.ts";
import { addRule, endRule } from "./rules.ts";

type Note = Body<"checkpoint.noted">;

export const SUMMARY_CHARS = 6000;
const NOTE_CHARS = 600;
/** Of each kind. Past this the oldest leave the checkpoint, and only `expand` finds them. */
const MAX_STATED = 50;

export function foldNote(state: Checkpoint, event: LogEvent<"checkpoint.noted">): void {
  const { notes } = state;
  const { position, author } = event;
  const stated = (kind: ItemKind, texts: string[] = [], chars = NOTE_CHARS): Item[] =>
    texts
      .map((text, index) => ({ text: cutText(readable(text), chars), index }))
      .filter(({ text }) => text !== "")
      .slice(0, MAX_STATED)
      .map((said) => itemOf(kind, event, { ...said, source: "stated", by: event.by ?? "user" }));

  for (const item of itemsOf(state).filter((each) => mayEnd(event, each))) {
    if (event.done?.includes(item.id)) end(state, item, "completed", position);
    else if (event.drop?.includes(item.id)) end(state, item, "cancelled", position);
  }
  for (const merge of state.merges) dropMergedDecisions(merge, [...(event.drop ?? []), ...(event.done ?? [])]);
  if (event.summary !== undefined) {
    const text = cutMiddle(readable(event.summary), SUMMARY_CHARS);
    notes.summary = text === "" ? null : { position, text };
  }
  const [goal] = stated("goal", [event.goal ?? ""], SUMMARY_CHARS);
  if (goal && (!notes.goal || mayEnd(event, notes.goal))) notes.goal = goal;
  for (const rule of stated("rule", event.rules)) addRule(state, { ...rule, place: position, lasting: true, author });
  for (const decision of stated("decision", event.decisions)) addDecision(state, decision);
  state.rules = withLatestStated(state.rules);
  state.decisions = withLatestStated(state.decisions);

  const actions = stated("action", event.next_actions);
  if (actions.length === 0) return;
  const staying = notes.nextActions.filter((old) => !mayEnd(event, old));
  const added = actions.filter(({ text }) => !staying.some((old) => old.text === text));
  notes.nextActions = [...staying, ...added].slice(0, MAX_STATED);
}

/** Refuses a note that names an item which is not there, or that would end one which its writer may not. `target` is for the hints. */
export function checkNote(state: Checkpoint, note: Note, target: string): void {
  const items = itemsOf(state);
  const named = [...(note.drop ?? []), ...(note.done ?? [])].map((id) => {
    const item = items.find((each) => each.id === id);
    if (item) return item;
    throw new ContinuityError("not_found", `The checkpoint has no item ${id}. Nothing was recorded.`, {
      hint: `\`agent-continuity checkpoint ${target}\` shows the items with their ids.`,
    });
  });
  const replaced = note.goal !== undefined && state.notes.goal ? [state.notes.goal] : [];
  const guarded = [...named, ...replaced].find((item) => !mayEnd(note, item));
  if (!guarded) return;
  throw new ContinuityError(
    "denied",
    `A person stated ${guarded.id}, so an agent cannot end it. Nothing was recorded.`,
    {
      hint: `The user can, in their own terminal: \`agent-continuity checkpoint ${target} --drop ${guarded.id}\`.`,
    },
  );
}

function mayEnd(note: Note, { source, by }: Item): boolean {
  return note.by !== "agent" || source !== "stated" || by === "agent";
}

function itemsOf({ notes, handoff, rules, decisions, merges, plan, checks }: Checkpoint): Item[] {
  const lists = [notes.nextActions, rules, decisions, merges, plan.steps, checks.failures, checks.refused];
  return [notes.goal, handoff, ...lists.flat()].filter((item) => item !== null);
}

function end(state: Checkpoint, item: Item, status: "completed" | "cancelled", position: number): void {
  const { notes, checks } = state;
  const without = <T extends Item>(items: T[]): T[] => items.filter((each) => each !== item);
  const rule = state.rules.find((each) => each === item);
  const step = state.plan.steps.find((each) => each === item);
  if (rule) endRule(state, rule, position, "stated");
  if (step) Object.assign(step, { status, corrected: true });
  if (state.handoff === item) state.handoff = null;
  if (notes.goal === item) notes.goal = null;
  notes.nextActions = without(notes.nextActions);
  state.decisions = without(state.decisions);
  state.merges = without(state.merges);
  checks.failures = without(checks.failures);
  checks.refused = without(checks.refused);
}

function withLatestStated<T extends Item>(items: T[]): T[] {
  const spare = items.filter(({ source }) => source === "stated").slice(0, -MAX_STATED);
  return items.filter((item) => !spare.includes(item));
}
