// What happens to a write before it goes to the wire or the spool.
import type { Fact } from "@agent-continuity/core/events/event";
import { mapTextFields, TEXT_FIELDS } from "@agent-continuity/core/events/text-fields";
import type { IdPrefix } from "@agent-continuity/core/ids";
import { assertSize, LIMITS } from "@agent-continuity/core/limits";
import type { Redactor } from "@agent-continuity/core/redaction/redactor";
import type { Input } from "@agent-continuity/core/wire/contract";
import type { Operation } from "@agent-continuity/core/wire/endpoints";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import { newId } from "./new-id.ts";

type Field<O extends Operation> = keyof Input<O> & string;

/** The id that makes each write safe to repeat. */
const IDS: { [O in Operation]?: [Field<O>, IdPrefix] } = {
  createSession: ["session_id", "sess"],
  beginRun: ["run_id", "run"],
  createBranch: ["branch_id", "br"],
  acquireLease: ["lease_id", "lease"],
  addArtifact: ["artifact_id", "art"],
  saveSnapshot: ["snapshot_id", "snap"],
  handOff: ["event_id", "evt"],
  mergeBranch: ["event_id", "evt"],
  addNote: ["note_id", "note"],
  noteCheckpoint: ["event_id", "evt"],
  recordWorkspace: ["event_id", "evt"],
};

/** The fields that carry people's text. Ids, hashes and the bytes of snapshots and artifacts must stay exact. */
const TEXTS: { [O in Operation]?: readonly Field<O>[] } = {
  createSession: TEXT_FIELDS["session.created"],
  updateSession: TEXT_FIELDS["session.renamed"],
  handOff: TEXT_FIELDS["handoff.offered"],
  beginRun: TEXT_FIELDS["run.started"],
  appendEvents: ["events"],
  appendToRun: ["events"],
  ingest: [...TEXT_FIELDS["run.started"], "records"],
  createBranch: TEXT_FIELDS["branch.created"],
  acquireLease: ["agent"],
  releaseLease: ["agent"],
  noteCheckpoint: TEXT_FIELDS["checkpoint.noted"],
  mergeBranch: TEXT_FIELDS["branch.merged"],
  addNote: TEXT_FIELDS["note.written"],
  updateNote: TEXT_FIELDS["note.written"],
  addArtifact: TEXT_FIELDS["artifact.added"],
  recordWorkspace: TEXT_FIELDS["workspace.captured"],
};

const MAX_TITLE_LENGTH = 1000;

export function withId<O extends Operation>(operation: O, input: Input<O>): Input<O> {
  const made = IDS[operation];
  if (!made) return input;
  const [field, prefix] = made;
  return { ...input, [field]: input[field] ?? newId(prefix) };
}

export function carriesText(operation: Operation): boolean {
  return operation in TEXTS;
}

/** Changes every text of a write, such as to redact it. */
export function mapTexts<O extends Operation>(operation: O, input: Input<O>, change: Redactor["value"]): Input<O> {
  const changed = (TEXTS[operation] ?? []).map((field: Field<O>) => [field, mapField(field, input[field], change)]);
  return { ...input, ...Object.fromEntries(changed) };
}

function mapField(field: string, value: unknown, change: Redactor["value"]): unknown {
  if ((field === "events" || field === "records") && Array.isArray(value))
    return value.map((event: Fact) => mapEvent(event, change));
  // A marker may be longer than the secret that it replaces, and must not get a title refused.
  if (field === "title" && typeof value === "string")
    return change(value).slice(0, Math.max(MAX_TITLE_LENGTH, value.length));
  return change(value);
}

/** A rewind is no event and has no text, and the store refuses any other type that is not in the table. */
function mapEvent(event: Fact, change: Redactor["value"]): object {
  return Object.hasOwn(TEXT_FIELDS, event.type) ? mapTextFields(event, (value) => change(value)) : event;
}

export function assertEventSizes(events: NewEvent[]): void {
  for (const value of events.flatMap(Object.values)) {
    if (typeof value === "string") assertSize("A message", Buffer.byteLength(value), LIMITS.messageBytes);
  }
}
