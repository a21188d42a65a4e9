// Reads one conversation on from where it was left, and sends what may be stored.
import { recordedName } from "@agent-continuity/agents/agents";
import type { Conversation } from "@agent-continuity/agents/transcript/format";
import type { OpenTranscript } from "@agent-continuity/agents/transcript/open";
import { TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import type { Client } from "@agent-continuity/client/client";
import { derivedId } from "@agent-continuity/core/ingest/derived-id";
import { fileStamp } from "@agent-continuity/home/file-stamp";
import type { Destination, Progress } from "./conversations.ts";
import { homeFingerprint } from "./identity.ts";
import type { Imported } from "./imported.ts";
import { notesOn } from "./notes.ts";
import { placeAfter, type WorkPlace } from "./place.ts";
import { Screen, type ScreenRules } from "./screen.ts";
import { type Heading, Sender, type SenderState } from "./sender.ts";
import { endingAfter, isGreeting, noteTurn, promptAfter } from "./turns.ts";

export interface Job {
  client: Client;
  transcript: OpenTranscript;
  destination: Destination;
  rules: ScreenRules;
  place: WorkPlace;
  /** Without it, or if the file has changed before that point, the transcript is read from its start. */
  from: Progress | undefined;
  /** For a subagent. */
  parent?: SenderState | undefined;
  /** Asks the store even if nothing is new, to learn whether it still has what was sent. */
  verify?: boolean | undefined;
  /** Called before the first request, with what the transcript says of itself, and the first prompt that may be stored. */
  prepare?: ((latest: Conversation, prompt: string | undefined, screen: Screen) => Promise<void>) | undefined;
  onProgress?: ((file: string, share: number) => void) | undefined;
}

export interface Outcome {
  /** Undefined when nothing of the conversation is stored yet. */
  imported: Imported | undefined;
  progress: Progress;
  place: WorkPlace;
  screen: Screen;
  reader: TranscriptReader;
  /** Of those that were read this time, the first prompt that is no mere greeting. */
  prompt: string | undefined;
}

/** These frame the conversation, and are no part of it. */
const UNCOUNTED = ["run.finished", "usage.reported"];

export async function importConversation(job: Job): Promise<Outcome> {
  const { client, transcript, destination } = job;
  const { file, format } = transcript;
  job.onProgress?.(file, 0);
  const stamp = fileStamp(file);
  const reader = await TranscriptReader.start(transcript, homeFingerprint(client.home), job.from?.reader);
  const from = reader.resumed ? job.from : undefined;
  const eventId = (key: string) => derivedId("evt", destination.session_id, format.name, key);
  const screen = new Screen(job.rules, from?.screen);
  let { place, prepare } = job;
  let prompt: string | undefined;
  const heading = async () => {
    await prepare?.(reader.conversation, prompt, screen);
    prepare = undefined;
    return headingOf(job, reader, place);
  };
  const sender = new Sender(client, { heading, eventId, parent: job.parent }, from?.sender);
  const turns = structuredClone(from?.turns) ?? [];
  let ending = from?.ending ?? null;
  let [passed, followsGap] = [0, false];

  for await (const read of reader.steps()) {
    const step = screen.pass(read, eventId);
    // A conversation of which nothing may be stored gets no session.
    if (step === undefined || ("before" in step && passed === 0 && !sender.state.last)) {
      followsGap = true;
      continue;
    }
    const nextPlace = placeAfter(place, reader.conversation);
    if (sender.isFull || (nextPlace !== place && passed > 0)) {
      await sender.sendSome();
      job.onProgress?.(file, transcript.source.progress());
    }
    place = nextPlace;
    prompt = promptAfter(step, prompt);
    sender.add(step);
    noteTurn(turns, step, followsGap);
    ending = endingAfter(step, ending);
    [passed, followsGap] = [passed + 1, false];
  }
  if (passed > 0 || (job.verify && sender.state.last)) await sender.sendRest();

  const unknown = new Map(Object.entries(from?.unknown ?? {}));
  for (const [kind, count] of reader.unknown) unknown.set(kind, count + (unknown.get(kind) ?? 0));
  const progress: Progress = {
    store: client.store.address,
    session_id: destination.session_id,
    file,
    stamp,
    // Unchanged, a record need not be written again.
    readAtMs: from?.stamp === stamp && passed === 0 ? from.readAtMs : Date.now(),
    reader: reader.place(),
    screen: screen.state,
    sender: sender.state,
    ending,
    turns,
    onlyGreeted: prompt === undefined ? from?.onlyGreeted : isGreeting(prompt) && from?.onlyGreeted !== false,
    unknown: Object.fromEntries(unknown),
    damaged: reader.flaws.damaged + (from?.damaged ?? 0),
    collisions: reader.flaws.collisions + (from?.collisions ?? 0),
  };
  return { imported: summary(job, reader, sender, screen, progress), progress, place, screen, reader, prompt };
}

function headingOf({ destination, transcript }: Job, { conversation }: TranscriptReader, place: WorkPlace): Heading {
  return {
    session_id: destination.session_id,
    branch: destination.branch_id,
    agent: agentOf(transcript, conversation.agent),
    conversation_id: asName(conversation.id),
    model: asName(conversation.model),
    cwd: conversation.cwd && place.cwd.slice(0, 4000),
    work_tree: place.workTree?.slice(0, 4000),
    git_branch: place.gitBranch?.slice(0, 900),
  };
}

function agentOf({ format }: OpenTranscript, named: string | undefined): string {
  return recordedName(asName(named) ?? format.name);
}

function asName(text: string | undefined): string | undefined {
  return text?.slice(0, 150).replace(/[\p{Cc}\p{Cs}]/gu, "") || undefined;
}

function summary(job: Job, reader: TranscriptReader, sender: Sender, screen: Screen, progress: Progress) {
  const { flaws, unknown, conversation } = reader;
  const { last } = sender.state;
  if (!last) return undefined;
  const total = (counts: Iterable<number>) => [...counts].reduce((sum, count) => sum + count, 0);
  return {
    session_id: progress.session_id,
    branch_id: last.branch_id,
    run_id: last.run_id,
    store: progress.store,
    agent: agentOf(job.transcript, conversation.agent),
    conversation_id: conversation.id ?? null,
    file: progress.file,
    added: total([...sender.added].map(([type, count]) => (UNCOUNTED.includes(type) ? 0 : count))),
    left_out: reader.leftOut,
    withheld: screen.withheld,
    collisions: progress.collisions,
    unknown: total(unknown.values()),
    damaged: flaws.damaged,
    truncated: flaws.clipped,
    ending: progress.ending,
    compacted: sender.added.has("context.compacted"),
    notes: notesOn(flaws, unknown, screen.withheld),
  } satisfies Imported;
}
