import { setTimeout as sleep } from "node:timers/promises";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { newId } from "@agent-continuity/client/new-id";
import { type Conversation, readConversation, updateConversation } from "../ingest/conversations.ts";
import { finishRun, TranscriptWatcher } from "../ingest/watcher.ts";
import { keyOf } from "../layout.ts";
import type { BranchRef } from "../work/leases.ts";
import { transcriptsOfSession } from "../ingest/local-transcripts.ts";

const POLL_MS = 1000;
/** File systems keep time more coarsely than the clock does. */
const CLOCK_SLACK_MS = 2000;

/**
 * Records an agent that `continue` started, with or without hooks. Its conversation is the one whose first prompt is
 * our packet. Hooks may be recording it too: both read the same transcript, and events have the same ids.
 */
export class AgentFollower {
  readonly #client: Client;
  readonly #target: BranchRef & { agent: string; cwd: string };
  readonly #startedAtMs = Date.now();
  readonly #followed = new Map<string, TranscriptWatcher>();

  constructor(client: Client, target: BranchRef & { agent: string; cwd: string }) {
    this.#client = client;
    this.#target = target;
  }

  /** It says nothing when a pass fails, since the agent has the terminal. The next pass takes up where it stopped. */
  async followUntil(signal: AbortSignal): Promise<void> {
    while (await sleep(POLL_MS, true, { signal }).catch(() => false)) {
      try {
        if (this.#followed.size === 0) await this.#search();
        await this.#record();
      } catch {
        // `finish` reports whatever is still wrong by then.
      }
    }
  }

  /** Records the rest, and how the agent ended. Null if it left no transcript. */
  async finish(ending: Ending): Promise<Conversation | null> {
    await this.#search();
    await this.#record();
    const latest = [...this.#followed.values()].at(-1);
    const conversation = latest && readConversation(this.#client.home, latest.source);
    if (!conversation?.link) return this.#recordEmptyRun(ending);
    await finishRun(this.#client, conversation, ending, `exit ${this.#startedAtMs}`);
    return updateConversation(this.#client.home, conversation, { midTurn: false });
  }

  async #search(): Promise<void> {
    const { session_id, agent, cwd } = this.#target;
    const search = { cwd, agent, since: this.#startedAtMs - CLOCK_SLACK_MS };
    for (const source of (await transcriptsOfSession(this.#client.home, session_id, search)).toReversed()) {
      // An older conversation of the same agent may have been written to just before.
      const isOlder = readConversation(this.#client.home, source)?.link && source.updatedAt < this.#startedAtMs;
      if (!isOlder && !this.#followed.has(keyOf(source)))
        this.#followed.set(keyOf(source), new TranscriptWatcher(source));
    }
  }

  async #record(): Promise<void> {
    for (const watcher of this.#followed.values()) {
      if (await watcher.record(this.#client))
        updateConversation(this.#client.home, watcher.source, { seenAtMs: Date.now() });
    }
  }

  async #recordEmptyRun(ending: Ending): Promise<null> {
    const { session_id, branch_id, agent, cwd } = this.#target;
    const { durable } = this.#client;
    const { run_id } = await durable.beginRun({ session_id, branch: branch_id, agent, cwd, late: true });
    await durable.appendEvents({ session_id, run_id, events: [{ ...ending, event_id: newId("evt") }], late: true });
    return null;
  }
}
