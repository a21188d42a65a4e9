// A session's rows form a tree, and the user may go on from any row: an earlier one, or one of a branch that they left.
// A rewind names the step that it goes back before, so each row is remembered with the step that first followed it.
import { COMPLETED } from "../tools/stop.ts";
import type { Entry, Reading } from "../transcript/format.ts";
import { recall, type Recent, remember } from "../transcript/recent.ts";

export const ROOT = "root";

const MAX_OPEN_ROWS = 12;
/** People go far back to a prompt, but seldom into the middle of an old turn. */
const MAX_BEFORE_PROMPTS = 600;
const MAX_WITHIN_TURNS = 400;

type TurnState = "open" | "completed" | "stopped";

export interface Tree {
  /** The latest rows, which no step has followed yet. The last is the one that the conversation stands at. */
  open: string[];
  beforePrompts: Recent<string>;
  withinTurns: Recent<string>;
  /** Where the user went back to. Only looking there makes no branch, so it waits for the next step. */
  wentBackBefore?: string | undefined;
  last?: { key: string; at: string | undefined; turn: TurnState } | undefined;
}

type TreeReading = Reading<{ tree: Tree }>;

export function emptyTree(): Tree {
  return { open: [ROOT], beforePrompts: [], withinTurns: [] };
}

export function isInTurn({ last }: Tree): boolean {
  return last?.turn === "open";
}

/** Whether a row with this parent goes on from somewhere else than the row before it. */
export function isJump(tree: Tree, parent: string): boolean {
  return parent !== tree.open.at(-1) && followerOf(tree, parent) !== undefined;
}

export function jumpTo(reading: TreeReading, parent: string): void {
  const { tree } = reading.state;
  const { last } = tree;
  // A return to the branch's last row needs a step to go back before, and should keep the ending that the branch has.
  if (last && last.turn !== "stopped" && tree.wentBackBefore === undefined) {
    addStep(reading, { key: `${last.key}:left`, at: last.at, fact: COMPLETED });
  }
  const leftAt = tree.wentBackBefore ?? last?.key;
  if (leftAt !== undefined) follow(tree, tree.beforePrompts, leftAt);
  tree.wentBackBefore = followerOf(tree, parent);
}

/** Call after a row's steps. */
export function leaveRow({ open }: Tree, id: string): void {
  if (open.push(id) > MAX_OPEN_ROWS) open.splice(1, 1);
}

export function addStep(reading: TreeReading, entry: Entry): void {
  const { tree } = reading.state;
  const { key, at, fact } = entry;
  if (tree.wentBackBefore !== undefined) reading.add({ key: `${key}:rewind`, at, before: tree.wentBackBefore });
  reading.add(entry);
  follow(tree, isInTurn(tree) ? tree.withinTurns : tree.beforePrompts, key);
  tree.wentBackBefore = undefined;
  if (fact.type !== "usage.reported") tree.last = { key, at, turn: turnAfter(fact) };
}

function turnAfter(fact: Entry["fact"]): TurnState {
  if (fact.type !== "run.finished") return "open";
  return fact.stop_reason ? "stopped" : "completed";
}

function follow(tree: Tree, rows: Recent<string>, key: string): void {
  const capacity = rows === tree.beforePrompts ? MAX_BEFORE_PROMPTS : MAX_WITHIN_TURNS;
  for (const id of tree.open.splice(0)) remember(rows, id, key, capacity);
}

function followerOf(tree: Tree, id: string): string | undefined {
  return recall(tree.beforePrompts, id) ?? recall(tree.withinTurns, id);
}
