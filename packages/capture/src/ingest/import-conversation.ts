import type { Conversation, Step } from "@agent-continuity/agents/transcript/format";
import type { OpenTranscript } from "@agent-continuity/agents/transcript/open";
import { TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import type { Client } from "@agent-continuity/client/client";
import { twinId } from "@agent-continuity/core/ids";
import { inBatches } from "./batches.ts";
import { type Bookmark, readBookmark, saveBookmark } from "./bookmarks.ts";
import { chooseDestination, type Opening } from "./destination.ts";
import { homeFingerprint } from "./identity.ts";
import type { Imported, ImportOptions, RunEnding } from "./imported.ts";
import { fallsIn, readLink } from "./links.ts";
import { endingAfter, isOnMainLine } from "./main-line.ts";
import { notesOn } from "./notes.ts";
import { Recorder } from "./recorder.ts";
import { SessionLog } from "./session-log.ts";
import { turnsAfter } from "./turns.ts";

export interface Job {
  client: Client;
  transcript: OpenTranscript;
  options: ImportOptions;
  /** For a subagent: the recorder of the conversation that started it. */
  parent?: Recorder | undefined;
}

export interface Recorded {
  imported: Imported;
  recorder: Recorder;
  conversation: Conversation;
}

interface Begun {
  reader: TranscriptReader;
  recorder?: Recorder | undefined;
  bookmark?: Bookmark | undefined;
}

/** Stores what is new in one conversation, without its subagents' files. Undefined when it has nothing to store yet. */
export async function importConversation(job: Job): Promise<Recorded | undefined> {
  const { client, transcript, options } = job;
  const format = transcript.format.name;
  const { reader, bookmark, recorder: restored } = await begin(job);
  const { conversation } = reader;
  let recorder = restored;
  let ending = bookmark?.ending ?? null;
  let turns = bookmark?.turns ?? [];
  let first: Step | undefined;

  for await (const batch of inBatches(reader.steps())) {
    first ??= batch.find(isOnMainLine) ?? batch[0];
    const spans = [
      ...(options.skip ?? []),
      ...readLink(client.home, { agent: format, id: conversation.id ?? "" }).skip,
    ];
    const steps = batch.filter(({ at }) => !fallsIn(at, spans));
    if (first === undefined || steps.length === 0) continue;
    recorder ??= await startRecorder(job, { format, conversation, first, steps });
    await recorder.write(steps);
    ending = endingAfter(steps, ending);
    turns = turnsAfter(steps, turns);
    options.onProgress?.(transcript.file, transcript.source.progress());
  }
  if (!recorder) return undefined;
  if (first) await recorder.settle();

  const imported = summary(transcript, reader, recorder, ending);
  const recorded = { imported, recorder, conversation };
  const place = reader.place();
  const hasMoved = first !== undefined || place?.mark.offset !== bookmark?.place?.mark.offset;
  if (hasMoved) saveBookmark(client, transcript, { ...bookmarkAfter(recorded, reader, bookmark), turns, place });
  return recorded;
}

/** Its counts go on from those of the bookmark that this import started at. */
function bookmarkAfter(
  { imported, recorder }: Recorded,
  reader: TranscriptReader,
  before: Bookmark | undefined,
): Omit<Bookmark, "place"> {
  const unknown = new Map(Object.entries(before?.unknown ?? {}));
  for (const [kind, count] of reader.unknown) unknown.set(kind, count + (unknown.get(kind) ?? 0));
  return {
    file: imported.file,
    agent: imported.agent,
    conversation_id: imported.conversation_id,
    session_id: imported.session_id,
    imported_at: new Date().toISOString(),
    unknown: Object.fromEntries(unknown),
    damaged: imported.damaged + (before?.damaged ?? 0),
    ending: imported.ending,
    recorder: recorder.state(),
  };
}

/** Reads on from the bookmark only if both the file and the store are still as it remembers them. */
async function begin(job: Job): Promise<Begun> {
  const { client, transcript, options, parent } = job;
  const fingerprint = homeFingerprint(client.home);
  const bookmark = readBookmark(client, transcript);
  const wanted = parent?.log.sessionId ?? options.sessionId ?? bookmark?.session_id;
  if (bookmark && bookmark.session_id === wanted) {
    const reader = await TranscriptReader.start(transcript, fingerprint, bookmark.place);
    if (!reader.resumed) return { reader };
    const recorder = newRecorder(job, reader.conversation, wanted, options.branch);
    if (await recorder.restore(bookmark.recorder)) return { reader, recorder, bookmark };
  }
  return { reader: await TranscriptReader.start(transcript, fingerprint) };
}

async function startRecorder(job: Job, opening: Opening): Promise<Recorder> {
  if (job.parent) return newRecorder(job, opening.conversation, job.parent.log.sessionId);
  const { session_id, branch_id } = await chooseDestination(job.client, opening, job.options);
  return newRecorder(job, opening.conversation, session_id, branch_id);
}

function newRecorder(job: Job, conversation: Conversation, sessionId: string, branchId?: string): Recorder {
  const { client, transcript, parent } = job;
  const log = new SessionLog(client, sessionId, transcript.format.name, conversation);
  return new Recorder(log, parent ? { parent: (at) => parent.forkPoint(at) } : { branchId });
}

function summary(
  { file }: OpenTranscript,
  reader: TranscriptReader,
  recorder: Recorder,
  ending: RunEnding | null,
): Imported {
  const { flaws, unknown, conversation } = reader;
  const { log, place, added, compacted } = recorder;
  return {
    session_id: log.sessionId,
    branch_id: place?.branch_id ?? twinId("br", log.sessionId),
    run_id: place?.run_id ?? null,
    agent: log.agent,
    conversation_id: conversation.id ?? null,
    file,
    added,
    unknown: [...unknown.values()].reduce((sum, count) => sum + count, 0),
    damaged: flaws.damaged,
    truncated: flaws.clipped,
    ending,
    compacted,
    notes: notesOn(flaws, unknown),
  };
}
