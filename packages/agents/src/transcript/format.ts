import type { RunFact } from "@agent-continuity/core/events/event";
import type { PacketOrigin } from "@agent-continuity/core/packet/marker";
import type { Row } from "./loose-json.ts";
import type { RowSource } from "./row-source.ts";

/** What a transcript says about itself. */
export interface Conversation {
  /** The agent's own id for it. */
  id?: string | undefined;
  /** For a format that many agents write. */
  agent?: string | undefined;
  title?: string | undefined;
  cwd?: string | undefined;
  /** The URL of the repository that `cwd` was a clone of. */
  remote?: string | undefined;
  model?: string | undefined;
  gitBranch?: string | undefined;
  /** The conversation that started this one as a subagent. */
  parentId?: string | undefined;
}

/** Something that happened. Its `key` is the same in every copy and fork of the transcript, and holds no typed text. */
export interface Entry {
  key: string;
  at?: string | undefined;
  fact: RunFact;
  /** Set for a subagent whose work is mixed in with its parent's. */
  lane?: string | undefined;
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

/** What a format reads into. */
export interface Reading<State> {
  /** Plain JSON of a bounded size, since it is saved in order to read on when the file has grown. */
  readonly state: State;
  readonly conversation: Conversation;
  /** The transcript's absolute path. */
  readonly file: string;
  add(step: Entry | Rewind): void;
  /** Counts a record of a kind that the format does not know. */
  unknown(kind: unknown): void;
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
  /** Set where people edit files by hand, so that a file which grew may also have changed in the middle. */
  handEdited?: true;
}

/** A transcript on this machine. `conversationId` picks one out of a file that holds many. */
export interface TranscriptRef {
  file: string;
  conversationId?: string | undefined;
}

export interface FoundTranscript extends TranscriptRef {
  conversationId: string;
  cwd: string | undefined;
  /** Epoch milliseconds. */
  updatedAt: number;
}

export interface TranscriptSearch {
  env: NodeJS.ProcessEnv;
  /** Keep the conversations held in or below these folders. Without it, all are kept. */
  folders?: readonly string[] | undefined;
  /** Keep those that changed at or after this time, in epoch milliseconds. */
  since?: number | undefined;
}

export interface AgentTranscripts {
  format: TranscriptFormat;
  /** The conversations that people held, without those of subagents. */
  find(search: TranscriptSearch): Promise<FoundTranscript[]>;
  /** Where the agent keeps the conversation `id`, which started the one in `child`. */
  parent(child: TranscriptRef, id: string): Promise<TranscriptRef | undefined>;
  subagents(parent: TranscriptRef, id: string): Promise<TranscriptRef[]>;
  /** For a fork that only points at its parent: the rows that come between its first and its second. */
  inherited?(file: string, first: Row): AsyncIterable<Row>;
  /** For an agent that keeps many conversations in one database. */
  database?: {
    conversations(file: string): Promise<FoundTranscript[]>;
    open(file: string, conversationId: string): Promise<RowSource>;
  };
  /** The working folder, for an agent that keeps it outside the transcript. */
  folderOf?(file: string): string | undefined;
}
