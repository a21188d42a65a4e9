import { findAgent } from "@agent-continuity/agents/agents";
import { readConversation } from "../../ingest/conversations.ts";
import { bindConversation } from "../../ingest/links.ts";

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
    this.#bind(conversationId, null);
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
    for (const id of this.#conversationIds) this.#bind(id, new Date().toISOString());
  }

  #bind(id: string, to: string | null): void {
    const skip = { from: new Date(this.#fromMs).toISOString(), to };
    try {
      bindConversation(this.#home, { agent: this.#agent, id }, { session_id: this.#sessionId, skip });
    } catch {
      // A full disk must not stop the command. At worst a later import repeats this stretch.
    }
  }
}
