import type { Checkpoint } from "../checkpoint/fold.ts";
import { CURSOR_PLACEHOLDER } from "../expand/cursor.ts";
import { type Budget, fitsBudget, largestFitting } from "../tokens/budget.ts";
import type { PacketFormat, TextPacket } from "../wire/budget.ts";
import type { CheckpointView } from "../wire/checkpoint-view.ts";
import type { ResumePacket } from "../wire/packets.ts";
import { contentsOf } from "./contents.ts";
import { Draft, type Placed, selectionOf } from "./draft.ts";
import { jsonLayout, jsonPacket, viewOf } from "./json-layout.ts";
import { needsFor } from "./needs.ts";
import type { Contents, Layout, Part, Situation } from "./parts.ts";
import { textLayout } from "./text-layout.ts";

export interface PacketOptions {
  kind: "probe" | "resume";
  format: PacketFormat;
  budget: Budget;
}

export interface Packet {
  /** The positions of the events that it shows in full. */
  shown: number[];
  /** A cursor's id depends on what was shown, and so comes last. */
  withCursor(cursor: string): ResumePacket | TextPacket;
}

const TERSE_BELOW_TOKENS = 400;
/** English text has about this many bytes a token. A bound in bytes caps the tokens that are worth sharing out. */
const BYTES_PER_TOKEN = 3;
const RESUME_ONLY: Part[] = ["recent", "code"];

/** The packet for a checkpoint. Printed, it never exceeds the budget. */
export function buildPacket(
  checkpoint: Checkpoint,
  situation: Situation,
  { kind, format, budget }: PacketOptions,
): Packet {
  const tokens = Math.min(budget.tokens, Math.floor((budget.bytes ?? Infinity) / BYTES_PER_TOKEN));
  const style = { nextFirst: budget.bytes !== undefined, terse: tokens < TERSE_BELOW_TOKENS };
  const layout = format === "text" ? textLayout(situation, style) : jsonLayout(situation, kind === "resume");
  const contents = contentsOf(checkpoint, situation, layout.partsStandAlone);

  const draft = new Draft(contents, layout, { ...budget, tokens }, layout.print({}, CURSOR_PLACEHOLDER));
  for (const [part, allowance] of needsFor(tokens)) {
    if (kind === "resume" || !RESUME_ONLY.includes(part)) draft.offer(part, allowance);
  }
  const placed = withinBudget(contents, draft.entries(), layout, budget);
  const selection = selectionOf(contents, placed);
  return {
    shown: placed.flatMap(({ entry, item }) => (item === entry.item ? (entry.shows ?? []) : [])),
    withCursor(cursor) {
      if (format === "json") return jsonPacket(situation, selection, kind === "resume", cursor);
      return {
        session_id: situation.sessionId,
        branch_id: situation.branchId,
        cursor,
        text: layout.print(selection, cursor),
      };
    },
  };
}

/** The whole checkpoint, under no budget. */
export function viewCheckpoint(
  checkpoint: Checkpoint,
  situation: Situation,
): { checkpoint: CheckpointView; next_actions: string[] } {
  const contents = contentsOf(checkpoint, situation, true);
  const everything = Object.values(contents).flatMap((entries) =>
    entries.map((entry) => ({ entry, item: entry.item })),
  );
  const selection = selectionOf(contents, everything);
  return { checkpoint: viewOf(selection), next_actions: selection.next_actions ?? [] };
}

/** A draft only adds up its items. This counts what is printed, and lets the least needed items go until it fits. */
function withinBudget(contents: Contents, placed: Placed[], layout: Layout, budget: Budget): Placed[] {
  const fits = (count: number): boolean =>
    fitsBudget(layout.print(selectionOf(contents, placed.slice(0, count)), CURSOR_PLACEHOLDER), budget);
  if (fits(placed.length)) return placed;
  return placed.slice(0, largestFitting(placed.length - 1, fits));
}
