import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import { withTranscript } from "@agent-continuity/agents/transcript/open";
import { TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import { inBatches } from "./batches.ts";
import { boundDestination, ownSessionId, titleOf } from "./destination.ts";
import { homeFingerprint } from "./identity.ts";
import type { RunEnding } from "./imported.ts";
import { endingAfter, isOnMainLine } from "./main-line.ts";

export interface PeekOptions {
  redact?: (text: string) => string;
  /** Read no more than the session and the title need. `ending` is then null. */
  openingOnly?: boolean;
}

export interface Peeked {
  /** The session that the conversation has, or would get. */
  session_id: string;
  title: string;
  ending: RunEnding | null;
}

/** What a conversation is about and how it stands, without recording it. Null when it has no message yet. */
export async function peekTranscript(
  home: string,
  ref: TranscriptRef,
  { redact = (text) => text, openingOnly = false }: PeekOptions = {},
): Promise<Peeked | null> {
  const found = await withTranscript(ref, async (transcript) => {
    const format = transcript.format.name;
    const reader = await TranscriptReader.start(transcript, homeFingerprint(home));
    let peeked: Peeked | undefined;
    for await (const steps of inBatches(reader.steps())) {
      const first = steps.find(isOnMainLine);
      if (first === undefined) continue;
      const opening = { format, conversation: reader.conversation, first, steps };
      peeked ??= {
        session_id: boundDestination(home, opening)?.session_id ?? ownSessionId(format, first),
        title: titleOf(opening, redact),
        ending: null,
      };
      if (openingOnly) break;
      peeked.ending = endingAfter(steps, peeked.ending);
    }
    return peeked;
  });
  return found ?? null;
}
