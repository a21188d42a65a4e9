import { setImmediate as nextTurn } from "node:timers/promises";
import { packetOrigin } from "@agent-continuity/core/packet/marker";
import type { Conversation, Entry, Provenance, Reading, Rewind, Step } from "./format.ts";
import type { Row } from "./loose-json.ts";
import type { OpenTranscript } from "./open.ts";
import { countDamage, type Flaws, type Mark, noFlaws } from "./row-source.ts";
import { type SavedKeys, SeenKeys } from "./seen-keys.ts";
import { storable } from "./storable.ts";

/** Goes up with any change to a format's state or keys, so that older places are read again from the start. */
const READER_VERSION = 4;
const MAX_UNKNOWN_KINDS = 20;
const MAX_OPENING_STEPS = 16;
const ROWS_PER_TURN = 50;

/** All that is needed to read on where a reader stopped. It holds none of the talk. */
export interface ReaderPlace {
  version: number;
  format: string;
  mark: Mark;
  state: unknown;
  conversation: Conversation;
  keys: SavedKeys;
  firstKey: string | undefined;
  awaitsSilence?: boolean | undefined;
}

export type Fingerprint = Reading<unknown>["fingerprint"];

/** Turns a transcript's rows into steps that can be stored, and accounts for each row that gives none. */
export class TranscriptReader {
  readonly flaws: Flaws = noFlaws();
  readonly unknown: Map<string, number> = new Map();
  /** The records that gave a step. */
  recorded = 0;
  /** The records and blocks that were left out on purpose. */
  leftOut = 0;
  readonly conversation: Conversation;
  /** Whether it reads on from a place, and so skips what came before. */
  readonly resumed: boolean;
  readonly #transcript: OpenTranscript;
  readonly #reading: Reading<unknown>;
  readonly #from: Mark | undefined;
  readonly #keys: SeenKeys;
  readonly #ready: Step[] = [];
  #row: Row = {};
  #isAccounted = false;
  #firstKey: string | undefined;
  /** Whether the step that version 0.1 began with is behind us. */
  #isPastFormerFirst: boolean;

  /** Starts at `place` if the transcript is unchanged up to there, and else at its beginning. */
  static async start(
    transcript: OpenTranscript,
    fingerprint: Fingerprint,
    place?: ReaderPlace,
  ): Promise<TranscriptReader> {
    const { format, source } = transcript;
    const fits = place?.version === READER_VERSION && place.format === format.name;
    const holds = fits && (await source.holds(place.mark, format.handEdited ?? false));
    const reader = new TranscriptReader(transcript, fingerprint, holds ? place : undefined);
    // Version 0.1 took each further file of a conversation for a conversation of its own.
    for (const later of holds ? [] : (source.later?.() ?? [])) {
      const alone = new TranscriptReader({ ...transcript, source: later }, fingerprint, undefined);
      for await (const _step of alone.steps()) if (alone.#isPastFormerFirst) break;
      reader.#addFormerFirst(alone.conversation.formerFirstKeys?.[0] ?? alone.#firstKey);
    }
    return reader;
  }

  private constructor(transcript: OpenTranscript, fingerprint: Fingerprint, place: ReaderPlace | undefined) {
    const { source, format, owner, file } = (this.#transcript = transcript);
    this.resumed = place !== undefined;
    this.#from = place?.mark;
    this.#keys = new SeenKeys(place?.keys);
    this.#firstKey = place?.firstKey;
    this.#isPastFormerFirst = this.#firstKey !== undefined;
    this.conversation = structuredClone(place?.conversation) ?? { cwd: owner?.folderOf?.(file) };
    this.#reading = {
      // A copy, so that a caller whose write fails can read on from the same place again.
      state: structuredClone(place?.state) ?? format.start(),
      conversation: this.conversation,
      file,
      add: (step, provenance) => this.#add(step, provenance),
      omit: (formerKey) => this.#omit(formerKey),
      unknown: (kind) => this.#countUnknown(kind),
      pointer: () => source.pointer?.() ?? { row: this.#row },
      rowAt: (pointer) => ("row" in pointer ? pointer.row : (source.rowAt?.(pointer) ?? {})),
      fingerprint,
    };
  }

  async *steps(): AsyncGenerator<Step> {
    let rows = 0;
    for await (const row of this.#transcript.source.rows(this.flaws, this.#from)) {
      // Reading a file waits for nothing, and would hold up the requests that this process has under way.
      if (++rows % ROWS_PER_TURN === 0) await nextTurn();
      this.#read(row);
      // Callers choose a session at the first step, and need the former first keys by then.
      if (this.#ready.length > (this.#isPastFormerFirst ? 0 : MAX_OPENING_STEPS)) yield* this.#ready.splice(0);
    }
    const quietMs = (since: string | undefined): number => (since ? Date.now() - Date.parse(since) : Infinity);
    this.#transcript.format.finish?.(this.#reading, quietMs);
    yield* this.#ready.splice(0);
  }

  /** What the transcript's first rows say about it. This uses the reader up. */
  async opening(): Promise<Conversation> {
    for await (const row of this.#transcript.source.rows(this.flaws)) {
      this.#read(row);
      if (this.conversation.id !== undefined || this.#firstKey !== undefined) break;
    }
    return this.conversation;
  }

  /** Valid once `steps` has ended. */
  place(): ReaderPlace | undefined {
    const { source, format } = this.#transcript;
    const mark = source.mark(format.handEdited ?? false);
    if (!mark) return undefined;
    return {
      version: READER_VERSION,
      format: format.name,
      mark,
      state: this.#reading.state,
      conversation: { ...this.conversation, title: undefined, remote: undefined },
      keys: this.#keys.saved(),
      firstKey: this.#firstKey,
      awaitsSilence: format.awaitsSilence?.(this.#reading.state),
    };
  }

  #read(row: Row): void {
    const waiting = this.#ready.length;
    this.#row = row;
    this.#isAccounted = false;
    try {
      this.#transcript.format.read(row, this.#reading);
      if (!this.#isAccounted) this.#countUnknown(typeof row.type === "string" ? `unreadable ${row.type}` : undefined);
    } catch (error) {
      // Only a record nested deeply enough to exhaust the stack gets here.
      if (!(error instanceof Error) || error.name !== "RangeError") throw error;
      countDamage(this.flaws);
    }
    if (this.#ready.length > waiting) this.recorded += 1;
  }

  #add(step: Entry | Rewind, provenance: Provenance = {}): void {
    this.#isAccounted = true;
    if (!("fact" in step)) {
      this.#ready.push(step);
      return;
    }
    // Usage alone is no conversation.
    if (step.fact.type === "usage.reported" && this.#firstKey === undefined) return this.#omit();
    const isOpening = !this.#isPastFormerFirst && step.fact.type === "message.user" && !step.delegated;
    const origin = isOpening && "text" in step.fact ? packetOrigin(step.fact.text) : undefined;
    if (origin) this.#give({ key: `${step.key}:takeover`, at: step.at, origin }, provenance);
    const fact = storable(step.fact, this.flaws);
    if (!fact) return this.#omit();
    const key = this.#keys.claim(step.key, fact, provenance.record);
    if (key !== step.key) this.flaws.collisions += 1;
    this.#give({ ...step, key, fact }, provenance);
  }

  #give(step: Step, { novel }: Provenance): void {
    this.#ready.push(step);
    if ("fact" in step && step.subagent !== undefined) return;
    this.#firstKey ??= step.key;
    if (!novel && !("fact" in step && step.fact.type === "usage.reported")) this.#passFormerStep(step.key);
  }

  #omit(formerKey?: string): void {
    this.#isAccounted = true;
    this.leftOut += 1;
    if (formerKey !== undefined) this.#passFormerStep(formerKey);
  }

  #passFormerStep(key: string): void {
    if (!this.#isPastFormerFirst && key !== this.#firstKey) this.#addFormerFirst(key);
    this.#isPastFormerFirst = true;
  }

  #addFormerFirst(key: string | undefined): void {
    if (key !== undefined) this.conversation.formerFirstKeys = [key, ...(this.conversation.formerFirstKeys ?? [])];
  }

  #countUnknown(kind: unknown): void {
    const name = typeof kind === "string" && /^[\w./ -]{1,80}$/.test(kind) ? kind : "other";
    const key = this.unknown.has(name) || this.unknown.size < MAX_UNKNOWN_KINDS ? name : "other";
    this.#isAccounted = true;
    this.unknown.set(key, (this.unknown.get(key) ?? 0) + 1);
  }
}
