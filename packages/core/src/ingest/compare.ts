// Which of a conversation's records are new.
import type { Request } from "../wire/contract.ts";

export type IngestRequest = Request<"ingest">;
export type IngestRecord = IngestRequest["records"][number];
export type IngestEvent = Exclude<IngestRecord, { type: "rewind" | "takeover" }>;

/** Where a stored event is. */
export interface Place {
  event_id: string;
  branch_id: string;
  position: number;
  run_id: string | null;
}

export interface Stored extends Place {
  epoch: number;
  /** It was missed at first, so its position says nothing of the conversation's order. */
  late: boolean;
}

/** Events that the store lacks, though it has what came next. */
export interface Gap {
  events: IngestEvent[];
  next: Place;
}

export interface Comparison {
  /** The last event that the conversation and the store share. */
  shared: Stored | undefined;
  gaps: Gap[];
  /** What comes after `shared`. */
  fresh: IngestRecord[];
  /** How many of the request's records lead up to `shared`. */
  matched: number;
}

export function compareRecords(
  { after, records }: Pick<IngestRequest, "after" | "records">,
  stored: ReadonlyMap<string, Stored>,
): Comparison {
  let shared = stored.get(after ?? "");
  let lacking = new Map<string, IngestRecord>();
  let matched = 0;
  const gaps: Gap[] = [];
  const filled = new Set<string>();
  for (const [index, record] of records.entries()) {
    const { event_id } = record;
    const found = stored.get(event_id);
    if (!found && !lacking.has(event_id) && !filled.has(event_id)) lacking.set(event_id, record);
    // An agent may write an old record again, which takes the conversation nowhere.
    if (!found || found.late || (shared && !isStoredAfter(found, shared))) continue;
    const events = [...lacking.values()].filter(isWorthFilling);
    if (events.length > 0) gaps.push({ events, next: found });
    for (const id of lacking.keys()) filled.add(id);
    [shared, lacking, matched] = [found, new Map(), index + 1];
  }
  return { shared, gaps, fresh: [...lacking.values()], matched };
}

function isStoredAfter(one: Stored, other: Stored): boolean {
  if (one.epoch !== other.epoch) return one.epoch > other.epoch;
  return one.branch_id !== other.branch_id || one.position > other.position;
}

export function isEvent(record: IngestRecord): record is IngestEvent {
  return record.type !== "rewind" && record.type !== "takeover";
}

/** The end of a turn that is long past would only end the present one. */
function isWorthFilling(record: IngestRecord): record is IngestEvent {
  return isEvent(record) && record.type !== "run.finished";
}
