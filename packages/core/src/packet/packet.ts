import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import { CURSOR_PLACEHOLDER, type CursorState } from "../expand/cursor.ts";
import { type Budget, fitsBudget, largestFitting } from "../tokens/budget.ts";
import type { PacketFormat, TextPacket } from "../wire/budget.ts";
import type { CheckpointView } from "../wire/checkpoint-view.ts";
import type { ResumePacket } from "../wire/packets.ts";
import { contentsOf } from "./contents.ts";
import { Draft } from "./draft.ts";
import { jsonLayout, jsonPacket, viewOf } from "./json-layout.ts";
import { needsFor } from "./needs.ts";
import { type Selection, selectionOf, withOmissions } from "./selection.ts";
import { cursorAfter } from "./shown.ts";
import type { Situation } from "./situation.ts";
import { textLayout } from "./text-layout.ts";

export interface PacketOptions {
  kind: "probe" | "resume";
  format: PacketFormat;
  budget: Budget;
}

export interface Packet {
  shown: CursorState;
  /** A cursor's id depends on what was shown, and so comes last. */
  withCursor(cursor: string): ResumePacket | TextPacket;
}

const TERSE_BELOW_TOKENS = 400;
const ROOMY_FROM_TOKENS = 3000;
/** English text has about this many bytes a token. A bound in bytes caps the tokens that are worth sharing out. */
const BYTES_PER_TOKEN = 3;

/** The packet for a checkpoint. Printed, it never exceeds the budget. */
export function buildPacket(
  checkpoint: Checkpoint,
  situation: Situation,
  { kind, format, budget }: PacketOptions,
): Packet {
  const tokens = Math.min(budget.tokens, Math.floor((budget.bytes ?? Infinity) / BYTES_PER_TOKEN));
  const terse = tokens < TERSE_BELOW_TOKENS;
  const style = { nextFirst: budget.bytes !== undefined, terse, roomy: tokens >= ROOMY_FROM_TOKENS };
  const layout = format === "text" ? textLayout(situation, style) : jsonLayout(situation, kind === "resume");
  const contents = contentsOf(checkpoint, situation, {
    partsStandAlone: layout.partsStandAlone,
    withRecent: kind === "resume",
    withBranches: false,
  });

  const always: Selection =
    contents.files_changed.length === 0
      ? {}
      : { files_from: contents.files_from.map(({ item }) => item), omitted: [{ files_changed: 0 }] };
  const reserved = layout.print(terse ? {} : always, CURSOR_PLACEHOLDER);
  const draft = new Draft(contents, layout, { ...budget, tokens }, reserved);
  for (const [part, allowance] of needsFor(tokens)) draft.offer(part, allowance);

  // A draft only adds up its items. What counts is what is printed, so the least needed go until that fits.
  const chosen = draft.entries();
  const firstOf = (count: number): Selection => {
    const selection = selectionOf(contents, chosen.slice(0, count));
    return terse ? selection : withOmissions(selection, contents);
  };
  const fits = (count: number): boolean => fitsBudget(layout.print(firstOf(count), CURSOR_PLACEHOLDER), budget);
  const selection = firstOf(largestFitting(chosen.length, fits));

  const ids = { session_id: situation.sessionId, branch_id: situation.branchId };
  return {
    shown: cursorAfter(selection, checkpoint, { ...ids, head: checkpoint.position }),
    withCursor(cursor) {
      if (format === "json") return jsonPacket(situation, selection, kind === "resume", cursor);
      return { ...ids, cursor, text: layout.print(selection, cursor) };
    },
  };
}

/** The whole checkpoint, under no budget. */
export function viewCheckpoint(
  checkpoint: Checkpoint,
  situation: Situation,
): { checkpoint: CheckpointView; next_actions: string[] } {
  const contents = contentsOf(checkpoint, situation, { partsStandAlone: true, withRecent: false, withBranches: true });
  const everything = Object.values(contents).flatMap((entries) =>
    entries.map((entry) => ({ entry, item: entry.item })),
  );
  const selection = withOmissions(selectionOf(contents, everything), contents);
  return { checkpoint: viewOf(selection), next_actions: selection.next_actions ?? [] };
}
