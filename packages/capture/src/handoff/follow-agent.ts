import { setTimeout as sleep } from "node:timers/promises";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { updateConversation } from "../ingest/conversations.ts";
import { transcriptsOfSession } from "../ingest/local-transcripts.ts";
import { type ConversationSource, TranscriptWatcher } from "../ingest/watcher.ts";
import { keyOf } from "../layout.ts";
import { recordBacklog } from "../live/backlog.ts";
import { TurnReader } from "./turn-reader.ts";

const POLL_MS = 1000;
/** File systems keep time more coarsely than the clock does. */
const CLOCK_SLACK_MS = 2000;

interface Target {
  session_id: string;
  agent: string;
  cwd: string;
}

interface Followed {
  watcher: TranscriptWatcher;
  turn: TurnReader;
  isNew: boolean;
}

/**
 * Follows an agent that we started, with or without hooks. Its conversation is the one whose first prompt is our
 * packet. Hooks may be recording it too: both read the same transcript, and events have the same ids.
 */
export class AgentFollower {
  readonly #client: Client;
  readonly #target: Target;
  readonly #startedAtMs = Date.now();
  /** The session's conversations from before the start. The user's arguments may have the agent resume one. */
  readonly #older: Set<string>;
  readonly #followed = new Map<string, Followed>();

  /** `reopened` is the conversation that the agent is told to open, if it is to begin none. */
  static async before(client: Client, target: Target, reopened?: ConversationSource): Promise<AgentFollower> {
    const { session_id, agent, cwd } = target;
    const older = await transcriptsOfSession(client.home, session_id, { cwd, agent });
    const follower = new AgentFollower(client, target, new Set(older.map(keyOf)));
    if (reopened) follower.#follow(reopened);
    return follower;
  }

  private constructor(client: Client, target: Target, older: Set<string>) {
    this.#client = client;
    this.#target = target;
    this.#older = older;
  }

  /** What the agent has written to, with its own conversation last. */
  get sources(): ConversationSource[] {
    return this.#inOrder().map(({ watcher }) => watcher.source);
  }

  get hasWorked(): boolean {
    return this.#inOrder().at(-1)?.turn.hasWorked ?? false;
  }

  /** Looks for its transcript, and records what is new, until told to stop. */
  recordUntil(signal: AbortSignal): Promise<void> {
    return repeatUntil(signal, async () => {
      if (!this.#inOrder().at(-1)?.isNew) await this.search();
      await recordBacklog(this.#client);
      for (const { watcher } of this.#inOrder()) {
        if (await watcher.record(this.#client))
          updateConversation(this.#client.home, watcher.source, { seenAtMs: Date.now() });
      }
    });
  }

  /** The usage limit that its transcript ends with. */
  async limit(): Promise<Ending | undefined> {
    if (!this.#inOrder().at(-1)?.isNew) await this.search();
    const turn = this.#inOrder().at(-1)?.turn;
    await turn?.readOn();
    return turn?.limit;
  }

  async search(): Promise<void> {
    const { session_id, agent, cwd } = this.#target;
    const search = { cwd, agent, since: this.#startedAtMs - CLOCK_SLACK_MS };
    for (const source of (await transcriptsOfSession(this.#client.home, session_id, search)).toReversed()) {
      if (!this.#older.has(keyOf(source)) || source.updatedAt >= this.#startedAtMs) this.#follow(source);
    }
  }

  #follow(source: ConversationSource): void {
    if (this.#followed.has(keyOf(source))) return;
    const isNew = !this.#older.has(keyOf(source));
    const turn = new TurnReader(this.#client.home, source, isNew ? 0 : this.#startedAtMs);
    this.#followed.set(keyOf(source), { watcher: new TranscriptWatcher(source), turn, isNew });
  }

  #inOrder(): Followed[] {
    return [...this.#followed.values()].toSorted((a, b) => Number(a.isNew) - Number(b.isNew));
  }
}

/** It says nothing when a pass fails, since the agent has the terminal. Whatever is still wrong at the end is told then. */
export async function repeatUntil(signal: AbortSignal, pass: () => Promise<void>): Promise<void> {
  while (await sleep(POLL_MS, true, { signal }).catch(() => false)) await pass().catch(() => undefined);
}
