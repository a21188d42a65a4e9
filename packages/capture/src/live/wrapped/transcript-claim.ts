import { findAgent } from "@agent-continuity/agents/agents";
import { readConversation, updateConversation } from "../../ingest/conversations.ts";
import { joinSpans } from "../../ingest/spans.ts";

/**
 * A wrapped agent keeps its own transcript too. This tells the importer that the wrapper has recorded that stretch of
 * it, and that whatever is said in the conversation afterwards belongs to the same session.
 */
export class TranscriptClaim {
  readonly #home: string;
  readonly #agent: string;
  readonly #sessionId: string;
  readonly #fromMs = Date.now();
  readonly #conversationIds = new Set<string>();

  constructor(home: string, agent: string, sessionId: string) {
    this.#home = home;
    this.#agent = agent;
    this.#sessionId = sessionId;
  }

  open(conversationId: string): void {
    if (this.#conversationIds.has(conversationId)) return;
    this.#conversationIds.add(conversationId);
    this.#bind(conversationId, undefined);
  }

  /** Plain output does not name its conversation, but the packet in that conversation's prompt leads to our session. */
  async openByPacket(cwd: string): Promise<void> {
    const agent = findAgent(this.#agent);
    if (!agent || this.#conversationIds.size > 0) return;
    const { transcriptsOfSession } = await import("../../ingest/local-transcripts.ts");
    const search = { cwd, agent: agent.name, since: this.#fromMs };
    for (const found of await transcriptsOfSession(this.#home, this.#sessionId, search)) {
      if (readConversation(this.#home, found) === null) this.open(found.conversationId);
    }
  }

  close(): void {
    for (const id of this.#conversationIds) this.#bind(id, Date.now());
  }

  #bind(conversationId: string, toMs: number | undefined): void {
    try {
      updateConversation(this.#home, { agent: this.#agent, conversationId, cwd: process.cwd() }, ({ wrapped }) => ({
        boundTo: { session_id: this.#sessionId },
        wrapped: joinSpans(wrapped, [{ fromMs: this.#fromMs, toMs }]),
      }));
    } catch {
      // A full disk must not stop the command. At worst a later import repeats this stretch.
    }
  }
}
