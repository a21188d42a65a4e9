import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Quote } from "../checkpoint/quote.ts";
import { type CursorPlace, type CursorState, startCursor } from "../expand/cursor.ts";
import { ELLIPSIS } from "../text/cut.ts";
import type { Selection } from "./selection.ts";

/** What a packet showed, so that `expand` does not repeat it, yet still finds the rest of a message that was cut. */
export function cursorAfter(selection: Selection, checkpoint: Checkpoint, place: CursorPlace): CursorState {
  const { steps, task } = checkpoint;
  const wholes = new Map(
    [...task.requests, ...steps].filter(({ whole }) => whole).map(({ position, text }) => [position, text]),
  );
  const isWhole = ({ position, text }: Quote): boolean => wholes.get(position) === text;

  const { goal = [], former_goal = [], earlier_requests = [], latest_request = [], recent = [] } = selection;
  const messages = [
    ...recent.filter(({ role }) => role !== "tool"),
    ...latest_request,
    ...goal,
    ...former_goal,
    ...earlier_requests,
  ];
  const extracts = [selection.rules, selection.decisions, selection.in_reply_to, selection.latest_reply].flatMap(
    (quotes) => quotes ?? [],
  );
  const outputs = new Map(recent.map(({ position, output }) => [position, output ?? ""]));
  const results = steps.flatMap(({ position, result }) =>
    result?.whole && outputs.get(position) === result.output ? [result] : [],
  );
  const shown = new Set(
    [...[...messages, ...recent, ...extracts].filter(isWhole), ...results].map(({ position }) => position),
  );

  const cursor = startCursor(place, [...shown]);
  for (const { position } of recent) if (!shown.has(position)) cursor.excerpts[position] = [];
  for (const { position, text } of messages) {
    const cutAt = text.indexOf(ELLIPSIS);
    if (!shown.has(position)) cursor.excerpts[position] = cutAt > 0 ? [[0, cutAt]] : [];
  }
  return cursor;
}
