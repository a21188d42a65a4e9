// Sends a conversation's steps to the store in batches: its own, and those of each subagent that is written among them.
import type { Step } from "@agent-continuity/agents/transcript/format";
import { type Recent, recall, remember, take } from "@agent-continuity/agents/transcript/recent";
import type { Client } from "@agent-continuity/client/client";
import { twinId } from "@agent-continuity/core/ids";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import type { ConversationRecord } from "@agent-continuity/core/wire/ingest";

const MAX_RECORDS = 500;
/** Small enough that one more event of the largest size still fits a request. */
const MAX_LENGTH = 1024 * 1024;
const MAX_REMEMBERED = 200;
const MAIN_LINE = "";

export interface SenderState {
  /** The last event that the conversation and the store share. */
  last: Output<"ingest">["last"];
  /** The same for each inline subagent. */
  subagents: Recent<string>;
  /** The stored calls that started subagents, with their times. */
  delegations: Recent<string>;
}

/** The session, and who speaks in it. */
export type Heading = Omit<Input<"ingest">, "after" | "started_by" | "records" | "more">;

export interface SenderOptions {
  /** Asked before each request, since a transcript tells about itself as it goes. */
  heading: () => Promise<Heading>;
  eventId: (key: string) => string;
  /** For a subagent with a transcript of its own. */
  parent?: SenderState | undefined;
}

export class Sender {
  readonly state: SenderState;
  /** The types of the events that were new. */
  readonly added = new Map<string, number>();
  readonly #client: Client;
  readonly #options: SenderOptions;
  readonly #waiting = new Map<string, ConversationRecord[]>([[MAIN_LINE, []]]);
  #waitingCount = 0;
  #waitingLength = 0;

  constructor(client: Client, options: SenderOptions, state?: SenderState) {
    this.#client = client;
    this.#options = options;
    this.state = structuredClone(state) ?? { last: null, subagents: [], delegations: [] };
  }

  get isFull(): boolean {
    return this.#waitingCount >= MAX_RECORDS || this.#waitingLength >= MAX_LENGTH;
  }

  add(step: Step): void {
    const line = ("fact" in step && step.subagent) || MAIN_LINE;
    // The parent's call holds a subagent's prompt already, and there it cannot pass for a person's words.
    if ("fact" in step && step.delegated && (this.#options.parent || line !== MAIN_LINE)) return;
    this.#queue(line, recordOf(step, this.#options.eventId));
  }

  /** `more` says that steps will follow, and lets the store put off those that it cannot place yet. */
  async send(more: boolean): Promise<void> {
    const before = this.#waitingCount;
    const lines = [...this.#waiting].map(([line, records]) => ({ line, records: records.splice(0) }));
    this.#waitingCount = this.#waitingLength = 0;
    for (const { line, records } of lines) {
      if (line !== MAIN_LINE) this.#waiting.delete(line);
      if (records.length > 0 || (line === MAIN_LINE && !more)) await this.#sendLine(line, records, more);
    }
    // A whole batch that the store does not know is no gap.
    if (this.isFull && this.#waitingCount === before) await this.send(false);
  }

  #queue(line: string, record: ConversationRecord): void {
    if (!this.#waiting.has(line)) this.#waiting.set(line, []);
    this.#waiting.get(line)?.push(record);
    this.#waitingCount += 1;
    this.#waitingLength += lengthOf(record);
  }

  async #sendLine(line: string, records: ConversationRecord[], more: boolean): Promise<void> {
    const { state } = this;
    const heading = await this.#options.heading();
    const parent = line === MAIN_LINE ? this.#options.parent : state;
    const after = line === MAIN_LINE ? state.last?.event_id : recall(state.subagents, line);
    const started_by = parent && (startOfSubagent(parent, records[0]?.at) ?? twinId("evt", heading.session_id));
    const { last, added, held_back } = await this.#client.ingest({ ...heading, after, started_by, records, more });

    for (const record of records.splice(records.length - held_back)) this.#queue(line, record);
    const isNew = new Set(added);
    for (const record of records) {
      if (isNew.delete(record.event_id)) this.added.set(record.type, (this.added.get(record.type) ?? 0) + 1);
      const delegates = line === MAIN_LINE && record.type === "tool.called" && record.intent?.kind === "delegate";
      if (delegates) remember(state.delegations, record.event_id, record.at ?? "", MAX_REMEMBERED);
    }
    if (line === MAIN_LINE) {
      state.last = last;
    } else if (last) {
      take(state.subagents, line);
      remember(state.subagents, line, last.event_id, MAX_REMEMBERED);
    }
  }
}

/** A subagent branches off at the call that started it, where that is known. */
function startOfSubagent({ delegations, last }: SenderState, at: string | undefined): string | undefined {
  return delegations.findLast(([, calledAt]) => at === undefined || calledAt <= at)?.[0] ?? last?.event_id;
}

function recordOf(step: Step, eventId: (key: string) => string): ConversationRecord {
  const stamp = { event_id: eventId(step.key), at: step.at };
  if ("fact" in step) return { ...step.fact, ...stamp };
  return "before" in step ? { type: "rewind", before: eventId(step.before), ...stamp } : { type: "takeover", ...stamp };
}

/** About how long a value is as JSON, without the cost of writing it. */
function lengthOf(value: unknown): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null) return 8;
  return Object.entries(value).reduce((sum, [key, member]) => sum + key.length + lengthOf(member), 2);
}
