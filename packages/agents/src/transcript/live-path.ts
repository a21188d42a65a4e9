import { sha256Hex } from "@agent-continuity/core/log/chain";
import type { Conversation, Entry, TranscriptRef } from "./format.ts";
import { type OpenTranscript, withTranscript } from "./open.ts";
import { TranscriptReader } from "./reader.ts";
import { type Flaws, noFlaws } from "./row-source.ts";

export interface LivePath {
  format: string | undefined;
  conversation: Conversation;
  entries: Entry[];
  flaws: Flaws;
  unknown: Record<string, number>;
  leftOut: number;
}

/** A rewind may lead into a branch that an earlier one left, so every branch is kept. */
interface Link {
  entry: Entry;
  previous: Link | undefined;
}

/** What a transcript's live branch would hold, read into memory with no store: for tests, benchmarks and tuning. */
export async function readLivePath(ref: TranscriptRef): Promise<LivePath> {
  const found = await withTranscript(ref, livePathOf);
  return found ?? { format: undefined, conversation: {}, entries: [], flaws: noFlaws(), unknown: {}, leftOut: 0 };
}

async function livePathOf(transcript: OpenTranscript): Promise<LivePath> {
  const reader = await TranscriptReader.start(transcript, plainHash);
  const links = new Map<string, Link>();
  const seen = new Set<string>();
  let last: Link | undefined;
  for await (const step of reader.steps()) {
    if (seen.has(step.key)) continue;
    seen.add(step.key);
    if ("fact" in step && step.subagent === undefined) links.set(step.key, (last = { entry: step, previous: last }));
    if ("before" in step && links.has(step.before)) last = links.get(step.before)?.previous;
  }
  const entries: Entry[] = [];
  for (let link = last; link; link = link.previous) entries.push(link.entry);
  entries.reverse();
  const { conversation, flaws, unknown, leftOut } = reader;
  return {
    format: transcript.format.name,
    conversation,
    entries,
    flaws,
    unknown: Object.fromEntries(unknown),
    leftOut,
  };
}

function plainHash(...parts: string[]): string {
  return sha256Hex(JSON.stringify(parts));
}
