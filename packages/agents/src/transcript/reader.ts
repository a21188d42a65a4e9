import { packetOrigin } from "@agent-continuity/core/packet/marker";
import type { Conversation, Entry, Reading, Rewind, Step } from "./format.ts";
import type { Row } from "./loose-json.ts";
import type { OpenTranscript } from "./open.ts";
import { countDamage, type Flaws, type Mark, noFlaws } from "./row-source.ts";
import { storable } from "./storable.ts";

/** Goes up with any change to a format's state or keys, so that older places are read again from the start. */
const READER_VERSION = 1;
const MAX_UNKNOWN_KINDS = 20;

/** All that is needed to read on where a reader stopped. */
export interface ReaderPlace {
  version: number;
  format: string;
  mark: Mark;
  state: unknown;
  conversation: Conversation;
}

export type Fingerprint = Reading<unknown>["fingerprint"];

/** Turns a transcript's rows into steps that can be stored. */
export class TranscriptReader {
  readonly flaws: Flaws = noFlaws();
  readonly unknown: Map<string, number> = new Map();
  readonly conversation: Conversation;
  /** Whether it reads on from a place, and so skips what came before. */
  readonly resumed: boolean;
  readonly #transcript: OpenTranscript;
  readonly #reading: Reading<unknown>;
  readonly #from: Mark | undefined;
  #ready: Step[] = [];
  #begun: boolean;

  /** Starts at `place` if the transcript is unchanged up to there, and else at its beginning. */
  static async start(
    transcript: OpenTranscript,
    fingerprint: Fingerprint,
    place?: ReaderPlace,
  ): Promise<TranscriptReader> {
    const { format, source } = transcript;
    const fits = place?.version === READER_VERSION && place.format === format.name;
    const holds = fits && (await source.holds(place.mark, format.handEdited ?? false));
    return new TranscriptReader(transcript, fingerprint, holds ? place : undefined);
  }

  private constructor(transcript: OpenTranscript, fingerprint: Fingerprint, place: ReaderPlace | undefined) {
    this.#transcript = transcript;
    this.#from = place?.mark;
    this.resumed = this.#begun = place !== undefined;
    this.conversation = place?.conversation ?? { cwd: transcript.owner?.folderOf?.(transcript.file) };
    this.#reading = {
      state: place?.state ?? transcript.format.start(),
      conversation: this.conversation,
      file: transcript.file,
      add: (step) => this.#add(step),
      unknown: (kind) => this.#countUnknown(kind),
      fingerprint,
    };
  }

  async *steps(): AsyncGenerator<Step> {
    for await (const row of this.#rows()) {
      this.#read(row);
      if (this.#ready.length > 0) yield* this.#ready.splice(0);
    }
    const quietMs = (since: string | undefined): number => (since ? Date.now() - Date.parse(since) : Infinity);
    this.#transcript.format.finish?.(this.#reading, quietMs);
    yield* this.#ready.splice(0);
  }

  /** What the transcript's first rows say about it. This uses the reader up. */
  async opening(): Promise<Conversation> {
    for await (const row of this.#transcript.source.rows(this.flaws)) {
      this.#read(row);
      if (this.conversation.id !== undefined || this.#begun) break;
    }
    return this.conversation;
  }

  /** Valid once `steps` has ended. */
  place(): ReaderPlace | undefined {
    const { source, format } = this.#transcript;
    const mark = source.mark(format.handEdited ?? false);
    const conversation = { ...this.conversation, title: undefined, remote: undefined };
    return mark && { version: READER_VERSION, format: format.name, mark, state: this.#reading.state, conversation };
  }

  async *#rows(): AsyncGenerator<Row> {
    const { source, owner, file } = this.#transcript;
    let first = !this.resumed;
    for await (const row of source.rows(this.flaws, this.#from)) {
      yield row;
      if (first && owner?.inherited) yield* owner.inherited(file, row);
      first = false;
    }
  }

  #read(row: Row): void {
    try {
      this.#transcript.format.read(row, this.#reading);
    } catch (error) {
      // Only a record nested deeply enough to exhaust the stack gets here.
      if (!(error instanceof Error) || error.name !== "RangeError") throw error;
      countDamage(this.flaws);
    }
  }

  #add(step: Entry | Rewind): void {
    if (!("fact" in step)) {
      this.#ready.push(step);
      return;
    }
    const opening = !this.#begun && step.fact.type === "message.user" && !step.delegated ? step.fact.text : "";
    const origin = packetOrigin(opening);
    if (origin) this.#ready.push({ key: `${step.key}:takeover`, at: step.at, origin });
    const fact = storable(step.fact, this.flaws);
    if (fact) this.#ready.push({ ...step, fact });
    this.#begun ||= this.#ready.length > 0;
  }

  #countUnknown(kind: unknown): void {
    const name = typeof kind === "string" && /^[\w./ -]{1,80}$/.test(kind) ? kind : "other";
    const key = this.unknown.has(name) || this.unknown.size < MAX_UNKNOWN_KINDS ? name : "other";
    this.unknown.set(key, (this.unknown.get(key) ?? 0) + 1);
  }
}
