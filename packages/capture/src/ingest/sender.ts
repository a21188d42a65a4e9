// Sends a conversation's steps to the store in batches: its own, and those of each subagent that is written among them.
import type { Step } from "@agent-continuity/agents/transcript/format";
import { type Recent, recall, remember, take } from "@agent-continuity/agents/transcript/recent";
import type { Client } from "@agent-continuity/client/client";
import { twinId } from "@agent-continuity/core/ids";
import type { Input, Output } from "@agent-continuity/core/wire/contract";
import type { ConversationRecord } from "@agent-continuity/core/wire/ingest";

/** With what the store has put off, which is less than a batch, it still fits a request. */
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
  /** Asked for each batch, since a transcript tells about itself as it goes. */
  heading: () => Promise<Heading>;
  eventId: (key: string) => string;
  /** For a subagent with a transcript of its own. */
  parent?: SenderState | undefined;
}

/** Records in the order that they were read, each with the subagent whose it is. */
class Batch {
  readonly lines = new Map<string, ConversationRecord[]>([[MAIN_LINE, []]]);
  #count = 0;
  #length = 0;

  get isFull(): boolean {
    return this.#count >= MAX_RECORDS || this.#length >= MAX_LENGTH;
  }

  add(line: string, record: ConversationRecord): void {
    if (!this.lines.has(line)) this.lines.set(line, []);
    this.lines.get(line)?.push(record);
    this.#count += 1;
    this.#length += lengthOf(record);
  }
}

/** One batch is under way while the next is being read. */
export class Sender {
  readonly state: SenderState;
  /** The types of the events that were new. */
  readonly added = new Map<string, number>();
  readonly #client: Client;
  readonly #options: SenderOptions;
  #waiting = new Batch();
  /** Gives the records that the store has put off. */
  #underWay = Promise.resolve(new Batch());

  constructor(client: Client, options: SenderOptions, state?: SenderState) {
    this.#client = client;
    this.#options = options;
    this.state = structuredClone(state) ?? { last: null, subagents: [], delegations: [] };
  }

  get isFull(): boolean {
    return this.#waiting.isFull;
  }

  add(step: Step): void {
    const line = ("fact" in step && step.subagent) || MAIN_LINE;
    // The parent's call holds a subagent's prompt already, and there it cannot pass for a person's words.
    if ("fact" in step && step.delegated && (this.#options.parent || line !== MAIN_LINE)) return;
    this.#waiting.add(line, recordOf(step, this.#options.eventId));
  }

  /** Begins to send what was added. More steps will follow, so the store may put off those that it cannot place yet. */
  async sendSome(): Promise<void> {
    const { batch, heading } = await this.#takeWaiting();
    this.#underWay = this.#send(batch, heading, true)
      // A whole batch that the store does not know is no gap.
      .then((putOff) => (putOff.isFull ? this.#send(putOff, heading, false) : putOff));
    // A failure is thrown by the next call.
    this.#underWay.catch(() => {});
  }

  /** Returns once all is stored, and `state` is final. */
  async sendRest(): Promise<void> {
    const { batch, heading } = await this.#takeWaiting();
    await this.#send(batch, heading, false);
  }

  async #takeWaiting(): Promise<{ batch: Batch; heading: Heading }> {
    const batch = await this.#underWay;
    for (const [line, records] of this.#waiting.lines) for (const record of records) batch.add(line, record);
    this.#waiting = new Batch();
    return { batch, heading: await this.#options.heading() };
  }

  async #send({ lines }: Batch, heading: Heading, more: boolean): Promise<Batch> {
    const putOff = new Batch();
    for (const [line, records] of lines) {
      if (records.length === 0 && more) continue;
      for (const record of await this.#sendLine(line, records, heading, more)) putOff.add(line, record);
    }
    return putOff;
  }

  async #sendLine(
    line: string,
    records: ConversationRecord[],
    heading: Heading,
    more: boolean,
  ): Promise<ConversationRecord[]> {
    const { state } = this;
    const parent = line === MAIN_LINE ? this.#options.parent : state;
    const after = line === MAIN_LINE ? state.last?.event_id : recall(state.subagents, line);
    const started_by = parent && (startOfSubagent(parent, records[0]?.at) ?? twinId("evt", heading.session_id));
    const { last, added, held_back } = await this.#client.ingest({ ...heading, after, started_by, records, more });

    const putOff = records.splice(records.length - held_back);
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
    return putOff;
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
