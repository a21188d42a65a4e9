// A reply is written as one row a block, each with the usage so far. Only a row with a stop reason has the whole.
import { anthropicUsage } from "../tools/usage.ts";
import type { Entry, Reading } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember, take } from "../transcript/recent.ts";

export interface Usages {
  /** For each subagent, the reply whose figures may still grow. */
  growing: Recent<Entry>;
  recorded: Recent<true>;
}

type UsageReading = Reading<{ usages: Usages }>;

export function noUsages(): Usages {
  return { growing: [], recorded: [] };
}

/** Call for an assistant's row, before its entries. */
export function readUsage(row: Row, place: Omit<Entry, "fact">, reading: UsageReading): void {
  const { growing, recorded } = reading.state.usages;
  const message = asRow(row.message);
  const key = `${asText(message.id) ?? place.key}:usage`;
  const subagent = place.subagent ?? "";
  if (recall(growing, subagent)?.key !== key) settleUsage(reading, subagent);
  const fact = anthropicUsage(message.usage, message.model);
  if (!fact || recall(recorded, key)) return;
  take(growing, subagent);
  remember(growing, subagent, { ...place, key, fact });
  if (asText(message.stop_reason) !== undefined) settleUsage(reading, subagent);
}

/** Records a reply's figures as they stand, since no more of it will come. */
export function settleUsage(reading: UsageReading, subagent = ""): void {
  const { growing, recorded } = reading.state.usages;
  const entry = take(growing, subagent);
  if (!entry) return;
  remember(recorded, entry.key, true, 16);
  reading.add(entry);
}
