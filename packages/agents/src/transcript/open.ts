import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { agentsWith } from "../agents.ts";
import { atifFormat } from "../atif/transcript.ts";
import { chatLogFormat } from "../chat-log/transcript.ts";
import { fileSource } from "./file/file-source.ts";
import { TextBytes } from "./file/text-bytes.ts";
import type { AgentTranscripts, TranscriptFormat, TranscriptRef } from "./format.ts";
import { noFlaws, type RowSource } from "./row-source.ts";

const SQLITE_MAGIC = "SQLite format 3\0";
/** Agents put bookkeeping before their first message, but not this much of it. */
const MAX_PROBED_ROWS = 2000;

export interface OpenTranscript extends TranscriptRef {
  source: RowSource;
  format: TranscriptFormat;
  /** Absent for the formats that belong to no one agent. */
  owner: AgentTranscripts | undefined;
}

/** The conversations in a file, oldest first: one, unless it is a database and no `conversationId` picks from it. */
export async function conversationsIn(given: string, conversationId?: string): Promise<TranscriptRef[]> {
  const file = path.resolve(given);
  const bytes = await TextBytes.open(file);
  bytes.close();
  if (!isDatabase(bytes)) return [{ file }];
  if (conversationId !== undefined) return [{ file, conversationId }];
  const found = await (await databaseOwner(file)).database.conversations(file);
  return found.sort((a, b) => a.updatedAt - b.updatedAt);
}

/** Knows a transcript by its content. Undefined for a file that has no whole record yet. The caller closes `source`. */
export async function openTranscript(ref: TranscriptRef): Promise<OpenTranscript | undefined> {
  const file = path.resolve(ref.file);
  const bytes = await TextBytes.open(file, ref.encoding);
  let opened: OpenTranscript | undefined;
  try {
    if (!isDatabase(bytes)) return (opened = await recognise(file, bytes));
    const owner = await databaseOwner(file);
    return {
      ...ref,
      file,
      owner,
      format: owner.format,
      source: await owner.database.open(file, ref.conversationId ?? ""),
    };
  } finally {
    if (!opened) bytes.close();
  }
}

/** Opens a transcript for `work`, and closes it after. Undefined for a file that has no whole record yet. */
export async function withTranscript<T>(
  ref: TranscriptRef,
  work: (transcript: OpenTranscript) => Promise<T>,
): Promise<T | undefined> {
  const transcript = await openTranscript(ref);
  try {
    return transcript && (await work(transcript));
  } finally {
    await transcript?.source.close();
  }
}

async function recognise(file: string, bytes: TextBytes): Promise<OpenTranscript | undefined> {
  bytes.assertUnpacks();
  const source = fileSource(bytes);
  const owners = await allAgentTranscripts();
  const formats = [...owners.map(({ format }) => format), atifFormat, chatLogFormat];
  const flaws = noFlaws();
  let rows = 0;
  for await (const row of source.rows(flaws)) {
    const format = formats.find((candidate) => candidate.recognises(row));
    const owner = owners.find((candidate) => candidate.format === format);
    // An agent writes UTF-8, so a bad byte is damage. Other files were saved by people, in any encoding.
    if (format && !owner) bytes.assertText();
    if (format) return { file, source: (await owner?.spread?.open(file, source)) ?? source, format, owner };
    if ((rows += 1) > MAX_PROBED_ROWS) break;
  }
  if (/^\s*[{[]/.test(bytes.head.toString())) bytes.assertText();
  const begun = !flaws.unfinished || /^\W*\{/.test(bytes.head.toString());
  if (rows + flaws.damaged === 0 && begun) return undefined;
  throw new ContinuityError("invalid_input", `${file} is not a transcript in any format that we read.`, {
    hint:
      `We read the transcripts of ${agentsWith("transcripts")
        .map(({ title }) => title)
        .join(", ")}, ATIF, ` + 'and chat logs in JSON whose entries have a "role" and a "text" or "content".',
  });
}

function isDatabase(bytes: TextBytes): boolean {
  return bytes.head.toString("latin1") === SQLITE_MAGIC;
}

export function allAgentTranscripts(): Promise<AgentTranscripts[]> {
  return Promise.all(agentsWith("transcripts").map((agent) => agent.transcripts()));
}

async function databaseOwner(file: string): Promise<AgentTranscripts & Required<Pick<AgentTranscripts, "database">>> {
  const { queryOnce } = await import("./sqlite/database.ts");
  const tables = await queryOnce(file, "SELECT name FROM sqlite_master WHERE type = 'table'");
  for (const owner of await allAgentTranscripts()) {
    const { database } = owner;
    if (database?.tables.every((table) => tables.some(({ name }) => name === table))) return { ...owner, database };
  }
  throw new ContinuityError("invalid_input", `${file} is a SQLite database, but holds no conversations that we read.`, {
    hint: "If it is a copy, its -wal file must be copied with it. `import --from AGENT` finds an agent's own transcripts.",
  });
}
