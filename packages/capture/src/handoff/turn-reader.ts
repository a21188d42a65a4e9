import type { Ending } from "@agent-continuity/agents/tools/stop";
import { withTranscript } from "@agent-continuity/agents/transcript/open";
import { type ReaderPlace, TranscriptReader } from "@agent-continuity/agents/transcript/reader";
import { homeFingerprint } from "../ingest/identity.ts";
import { endingAfter } from "../ingest/turns.ts";
import type { ConversationSource } from "../ingest/watcher.ts";

/**
 * Tells how a conversation stands, from its transcript alone, so that a limit is noticed while the store is away and
 * while capture is paused too. What happened before `sinceMs` does not count.
 */
export class TurnReader {
  /** The usage limit that it stands at. */
  limit: Ending | undefined;
  /** Whether its model has answered at all. */
  hasWorked = false;
  readonly #home: string;
  readonly #source: ConversationSource;
  readonly #sinceMs: number;
  #place: ReaderPlace | undefined;

  constructor(home: string, source: ConversationSource, sinceMs: number) {
    this.#home = home;
    this.#source = source;
    this.#sinceMs = sinceMs;
  }

  readOn(): Promise<void> {
    const { transcript: file, conversationId } = this.#source;
    return withTranscript({ file, conversationId }, async (transcript) => {
      const reader = await TranscriptReader.start(transcript, homeFingerprint(this.#home), this.#place);
      for await (const step of reader.steps()) {
        if (Date.parse(step.at ?? "") < this.#sinceMs) continue;
        const fact = "fact" in step ? step.fact : undefined;
        if (endingAfter(step, this.limit ?? null)?.stop_reason !== "usage_limit") this.limit = undefined;
        else if (fact?.type === "run.finished" && fact.stop_reason === "usage_limit") this.limit = fact;
        this.hasWorked ||= fact?.type === "message.assistant" || fact?.type === "tool.called";
      }
      this.#place = reader.place();
    });
  }
}
