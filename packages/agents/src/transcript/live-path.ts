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

/** What a transcript's live branch would hold, read into memory with no store: for tests, benchmarks and tuning. */
export async function readLivePath(ref: TranscriptRef): Promise<LivePath> {
  const found = await withTranscript(ref, livePathOf);
  return found ?? { format: undefined, conversation: {}, entries: [], flaws: noFlaws(), unknown: {}, leftOut: 0 };
}

async function livePathOf(transcript: OpenTranscript): Promise<LivePath> {
  const reader = await TranscriptReader.start(transcript, plainHash);
  const entries: Entry[] = [];
  const seen = new Set<string>();
  for await (const step of reader.steps()) {
    if (seen.has(step.key)) continue;
    seen.add(step.key);
    if ("fact" in step && step.subagent === undefined) entries.push(step);
    const abandoned = "before" in step ? entries.findIndex(({ key }) => key === step.before) : -1;
    if (abandoned >= 0) entries.length = abandoned;
  }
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
