import type { RunFact } from "@agent-continuity/core/events/event";
import type { PacketOrigin } from "@agent-continuity/core/packet/marker";
import type { Row } from "./loose-json.ts";
import type { RowPointer, RowSource } from "./row-source.ts";

/** What a transcript says about itself. */
export interface Conversation {
  /** The agent's own id for it. */
  id?: string | undefined;
  /** For a format that many agents write. */
  agent?: string | undefined;
  title?: string | undefined;
  /** The person typed the title, and the agent did not make it from the talk. */
  titleByUser?: boolean | undefined;
  /** When the title was given, where the agent says. */
  titleAt?: string | undefined;
  /** Like `gitBranch` and `model`, as of the latest step. */
  cwd?: string | undefined;
  /** The URL of the repository that `cwd` was a clone of. */
  remote?: string | undefined;
  model?: string | undefined;
  gitBranch?: string | undefined;
  /** The conversation that started this one as a subagent. */
  parentId?: string | undefined;
  /** A script or a plugin ran it, with no person at the keyboard. */
  headless?: boolean | undefined;
  /** A session's id derives from its first step's key. These came first for version 0.1, which read less. */
  formerFirstKeys?: string[] | undefined;
}

/** Something that happened. Its `key` is the same in every copy and fork of the transcript, and holds no typed text. */
export interface Entry {
  key: string;
  at?: string | undefined;
  fact: RunFact;
  /** Where `at` is rough or missing: the earliest and the latest that it can have been, in epoch milliseconds. */
  between?: [number, number] | undefined;
  /** Set for a subagent whose work is mixed in with its parent's. */
  subagent?: string | undefined;
  /** A prompt that a parent agent wrote, and no person. */
  delegated?: boolean | undefined;
}

/** The user went back to just before the entry whose key is `before`. */
export interface Rewind {
  key: string;
  at?: string | undefined;
  before: string;
}

/** The conversation opened with one of our packets, and so carries on the session that the packet came from. */
export interface Takeover {
  key: string;
  at?: string | undefined;
  origin: PacketOrigin;
}

export type Step = Entry | Rewind | Takeover;

export interface Provenance {
  /** Version 0.1 made no step of this, so no session of its making is named after it. */
  novel?: boolean | undefined;
  /** The id of a record that its agent rewrites in place. Without it, a record is known by its content. */
  record?: string | undefined;
}

/** What a format reads into. A row that it neither adds, omits nor calls unknown is counted as unknown. */
export interface Reading<State> {
  /** Saved in order to read on when the file has grown: so plain JSON of a bounded size, and none of the talk. */
  readonly state: State;
  readonly conversation: Conversation;
  /** The transcript's absolute path. */
  readonly file: string;
  add(step: Entry | Rewind, provenance?: Provenance): void;
  /** Counts a record or a block that is left out on purpose. `formerKey` is the key that version 0.1 gave it. */
  omit(formerKey?: string): void;
  /** Counts a record or a block of a kind that the format does not know. */
  unknown(kind: unknown): void;
  /** Where the row being read is, for a state that will need its text later. */
  pointer(): RowPointer;
  rowAt(pointer: RowPointer): Row;
  /** A keyed hash, for formats whose records have no identity but their content. */
  fingerprint(...parts: string[]): string;
}

/** A document is read as rows too: first its own fields, then each item of its list of messages. */
export interface TranscriptFormat<State = unknown> {
  name: string;
  /** Whether this row, one of a file's first, could only be of this format. */
  recognises(row: Row): boolean;
  start(): State;
  read(row: Row, reading: Reading<State>): void;
  /** Called at the end of the file, for endings that only silence shows. `quietMs` says how long ago a time was. */
  finish?(reading: Reading<State>, quietMs: (since: string | undefined) => number): void;
  /** Whether it holds back an ending that silence will settle, so that the file must be read again even unchanged. */
  awaitsSilence?(state: State): boolean;
  /** Set where people edit files by hand, so that a file which grew may also have changed in the middle. */
  handEdited?: true;
}

/** A transcript on this machine. `conversationId` picks one out of a file that holds many. */
export interface TranscriptRef {
  file: string;
  conversationId?: string | undefined;
  /** As the user named it, for a file that is not UTF-8. */
  encoding?: string | undefined;
}

export interface FoundTranscript extends TranscriptRef {
  conversationId: string;
  cwd: string | undefined;
  /** Epoch milliseconds. */
  updatedAt: number;
  headless?: boolean | undefined;
}

export interface TranscriptSearch {
  env: NodeJS.ProcessEnv;
  /** Keep the conversations held in or below these folders. Without it, all are kept. */
  folders?: readonly string[] | undefined;
  /** Keep those that changed at or after this time, in epoch milliseconds. */
  since?: number | undefined;
  /** Files that may be passed over unread. */
  except?: ReadonlySet<string> | undefined;
  /** Told of a file that was passed over although it may hold a conversation. */
  onSkipped?: ((file: string, reason: string) => void) | undefined;
}

export interface AgentTranscripts {
  format: TranscriptFormat;
  /** The conversations that people held, without those of subagents. */
  find(search: TranscriptSearch): Promise<FoundTranscript[]>;
  /** Where the agent keeps the conversation `id`, which started the one in `child`. */
  parent(child: TranscriptRef, id: string): Promise<TranscriptRef | undefined>;
  subagents(parent: TranscriptRef, id: string): Promise<TranscriptRef[]>;
  /** For an agent that spreads a conversation over several files. */
  spread?: {
    /** Every file that may hold some of it, going by names alone. */
    files(file: string): string[];
    /** The rows of them all. It takes over `own`, the source of `file`. */
    open(file: string, own: RowSource): Promise<RowSource>;
  };
  /** For an agent that keeps many conversations in one database. */
  database?: {
    /** A SQLite file is this agent's if it has all of these. */
    tables: readonly string[];
    conversations(file: string): Promise<FoundTranscript[]>;
    open(file: string, conversationId: string): Promise<RowSource>;
  };
  /** The working folder, for an agent that keeps it outside the transcript. */
  folderOf?(file: string): string | undefined;
}
