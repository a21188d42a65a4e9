import { existsSync } from "node:fs";
import { findAgent } from "@agent-continuity/agents/agents";
import { type Client, connect } from "@agent-continuity/client/client";
import { isOutage } from "@agent-continuity/client/transport/failures";
import { isContinuityError } from "@agent-continuity/core/errors";
import { configPath } from "@agent-continuity/home/config";
import { credentialsPath } from "@agent-continuity/home/credentials";
import { fileStamp } from "@agent-continuity/home/file-stamp";
import { isOptedIn, readConsent } from "../../ingest/consent.ts";
import { type Conversation, MID_TURN_PATIENCE_MS, updateConversation } from "../../ingest/conversations.ts";
import { findTranscripts } from "../../ingest/find-transcripts.ts";
import { storeOfConversation } from "../../ingest/two-stores.ts";
import { TranscriptWatcher } from "../../ingest/watcher.ts";
import { keyOf } from "../../layout.ts";
import { recordBacklog } from "../backlog.ts";
import type { Inbox } from "../hook/inbox.ts";
import { reportProblem, resolveProblem } from "../hook/problems.ts";
import { ANSWERS, isAnswerable, markAnswered, reachStore } from "./answers.ts";
import { briefAfterCompaction } from "./briefing-texts.ts";
import { endTurn } from "./end-turn.ts";
import { type FiledNote, NotePile } from "./note-pile.ts";

/** Agents still add to a transcript after the hook that ends a turn: mostly at once, and sometimes a little later. */
const SETTLE_MS = 400;
const LINGER_MS = 3000;
/** With no hook to ask for it, a transcript is read no more often than this. A database changes with every word. */
const REREAD_MS = 500;
/** What the store refuses may be mended, by a new token for one. After this long it is left to `import`. */
const REFUSED_NOTES_KEPT_MS = 7 * 86_400_000;
const RETRY_MS = { first: 250, longest: 3000, giveUpAfter: 120_000 };
const REQUEST_TIMEOUT_MS = 60_000;

/** Follows one conversation, from a hook's note until it has been quiet for a while. */
export class Watch {
  readonly #inbox: Inbox;
  readonly #pile = new NotePile();
  #conversation: Conversation;
  #connection: { client: Client; logins: string } | undefined;
  #watcher: TranscriptWatcher | undefined;
  #activeAtMs = Date.now();
  #retry: { atMs: number; afterMs: number } | undefined;
  #isBusy = false;

  constructor(inbox: Inbox, first: FiledNote) {
    this.#inbox = inbox;
    this.#conversation = updateConversation(inbox.home, first, { captured: true });
  }

  add(note: FiledNote): void {
    const { moment, transcript, cwd, atMs } = note;
    this.#pile.add(note);
    this.#update({
      seenAtMs: atMs,
      // An agent may wander into another repository, but its work is where it began, for as long as that exists.
      ...(!existsSync(this.#conversation.cwd) && { cwd }),
      ...(transcript && { transcript }),
      ...(moment === "prompted" && { midTurn: true }),
      ...(moment === "turn_ended" && { midTurn: false }),
    });
    this.#activeAtMs = Date.now();
    this.#retry = undefined;
  }

  /** Notes that it could not deal with stay on disk, for the next catch-up process. */
  get isOver(): boolean {
    const quietMs = Date.now() - this.#activeAtMs;
    if (this.#isBusy) return false;
    if (this.#retry) return this.#retry.atMs === Infinity || quietMs > RETRY_MS.giveUpAfter;
    // No hook fires on a usage limit, so a turn in progress is watched for much longer.
    const { midTurn, finished } = this.#conversation;
    return this.#pile.isEmpty && quietMs > (midTurn && !finished ? MID_TURN_PATIENCE_MS : LINGER_MS);
  }

  async step(): Promise<void> {
    if (this.#isBusy || Date.now() < (this.#retry?.atMs ?? 0)) return;
    this.#isBusy = true;
    try {
      if (await this.#catchUp()) resolveProblem(this.#inbox.home, keyOf(this.#conversation), this.#conversation.agent);
      this.#retry = undefined;
    } catch (error) {
      this.#failed(error);
    } finally {
      this.#isBusy = false;
    }
  }

  /** Says whether there was anything to do. */
  async #catchUp(): Promise<boolean> {
    const news = this.#pile.of("started", "compacted", "prompted", "worked");
    const ends = this.#pile.of("turn_ended", "closed");
    const isSettled = ends.length > 0 && ends.every(({ atMs }) => Math.abs(Date.now() - atMs) > SETTLE_MS);
    if (news.length === 0 && !isSettled && !(await this.#hasGrown())) return false;

    const { agent, cwd, finished } = this.#conversation;
    if (!isOptedIn(readConsent(this.#inbox.home), cwd, agent)) return this.#abandon();
    const client = this.#connect();
    await recordBacklog(this.#store(client));
    const questions = news.filter(({ moment }) => moment in ANSWERS);
    if (questions.length > 0) await this.#answer(client, questions);
    await this.#record(client);
    this.#pile.remove(news);

    const hitLimit = finished !== "usage_limit" && this.#conversation.finished === "usage_limit";
    if (isSettled || hitLimit) await endTurn(this.#store(client), this.#conversation, isSettled ? ends : []);
    if (isSettled) this.#pile.remove(ends);
    this.#update(isSettled && this.#pile.isEmpty ? { midTurn: false } : {});
    return true;
  }

  /** A logout holds from the next line on, however long this process goes on. */
  #connect(): Client {
    const { home, server, local } = this.#inbox;
    const { cwd } = this.#conversation;
    const logins = [configPath(home), credentialsPath(home)].map(fileStamp).join();
    if (this.#connection?.logins !== logins) {
      const client = connect({ home, server, local, cwd, waitForDaemon: false, timeoutMs: REQUEST_TIMEOUT_MS });
      this.#connection = { client, logins };
    }
    return this.#connection.client;
  }

  async #answer(client: Client, notes: FiledNote[]): Promise<void> {
    await reachStore(this.#store(client), this.#inbox, this.#conversation);
    for (const note of notes) {
      const { link } = this.#update({});
      // A prompt must have its lease back before it is recorded, whereas a packet must hold the latest turn.
      if (note.moment === "compacted" || (note.moment === "prompted" && !link)) await this.#record(client);
      if (isAnswerable(note, this.#conversation)) await ANSWERS[note.moment]?.(this.#store(client), this.#conversation);
      markAnswered(this.#inbox, this.#conversation, note.atMs);
    }
  }

  #store(client: Client): Client {
    return storeOfConversation(client, this.#conversation);
  }

  async #record(client: Client): Promise<void> {
    const transcript = await this.#findTranscript();
    if (transcript === undefined) return this.#noticeLoss();
    if (this.#watcher?.source.transcript !== transcript) {
      this.#watcher = new TranscriptWatcher({ ...this.#conversation, transcript });
    }
    if (!(await this.#watcher.hasGrown())) return;
    const imported = await this.#watcher.record(client);
    const { agent } = this.#update({});
    if (imported?.compacted && findAgent(agent)?.hooks?.compactsSilently) {
      await briefAfterCompaction(this.#store(client), this.#conversation);
    }
    this.#activeAtMs = Date.now();
  }

  /** One that no hook has named, or that has moved, is looked for where its agent keeps them. */
  async #findTranscript(): Promise<string | undefined> {
    const { agent, conversationId, transcript } = this.#conversation;
    if (transcript !== undefined && existsSync(transcript)) return transcript;
    // An agent names its transcript before it has made it.
    if (transcript !== undefined && !this.#hasUnreadTurns()) return undefined;
    const found = await findTranscripts({ env: process.env, agent });
    return found.find((candidate) => candidate.conversationId === conversationId)?.file;
  }

  #noticeLoss(): void {
    if (this.#hasUnreadTurns()) this.#update({ lostAtMs: Date.now() });
  }

  #hasUnreadTurns(): boolean {
    const { stamp, readAtMs = 0 } = this.#conversation.progress ?? {};
    return this.#pile.of().some((note) => note.stamp && note.stamp !== stamp && note.atMs > readAtMs);
  }

  async #hasGrown(): Promise<boolean> {
    const { transcript } = this.#conversation;
    if (transcript === undefined || Date.now() - this.#activeAtMs < REREAD_MS) return false;
    return this.#watcher?.hasGrown() ?? existsSync(transcript);
  }

  #update(changes: Partial<Conversation>): Conversation {
    return (this.#conversation = updateConversation(this.#inbox.home, this.#conversation, changes));
  }

  #abandon(): false {
    markAnswered(this.#inbox, this.#conversation, Date.now());
    this.#pile.remove(this.#pile.of());
    this.#conversation = { ...this.#conversation, transcript: undefined, midTurn: false };
    return false;
  }

  #failed(error: unknown): void {
    markAnswered(this.#inbox, this.#conversation, Date.now());
    // A session that was deleted on purpose stays deleted.
    if (isContinuityError(error, "gone")) return void this.#abandon();
    reportProblem(this.#inbox.home, keyOf(this.#conversation), error);
    const expired = this.#pile.of().filter(({ atMs }) => Date.now() - atMs > REFUSED_NOTES_KEPT_MS);
    if (!isOutage(error)) this.#pile.remove(expired);
    const afterMs = Math.min(2 * (this.#retry?.afterMs ?? RETRY_MS.first / 2), RETRY_MS.longest);
    this.#retry = { afterMs, atMs: isOutage(error) ? Date.now() + afterMs : Infinity };
    this.#connection = undefined;
  }
}
