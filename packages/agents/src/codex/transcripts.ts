import path from "node:path";
import { fileSource } from "../transcript/file/file-source.ts";
import { TextBytes } from "../transcript/file/text-bytes.ts";
import { changedAt, isWanted, pathsIn, peekRow, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptRef, TranscriptSearch } from "../transcript/format.ts";
import { asInteger, asRow, asText, type Row } from "../transcript/loose-json.ts";
import { noFlaws } from "../transcript/row-source.ts";
import { codexFormat, parentThread } from "./transcript.ts";

const ROLLOUT = /\.jsonl(?:\.zst)?$/;
const DAY_FOLDER = /[/\\](?:sessions[/\\]\d{4}[/\\]\d\d[/\\]\d\d|archived_sessions)$/;

export const transcripts: AgentTranscripts = {
  format: codexFormat,
  find,
  parent: async ({ file }, id) => findThread(file, id),
  subagents,
  inherited: (file, first) => inherited(file, first, new Set([file])),
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  for (const file of rolloutsOf(search.env.CODEX_HOME || path.join(userHome(search.env), ".codex"))) {
    const updatedAt = changedAt(file, search);
    if (updatedAt === undefined) continue;
    const meta = await metaOf(file);
    const [conversationId, cwd] = [asText(meta.id), asText(meta.cwd)];
    if (conversationId === undefined || "subagent" in asRow(meta.source)) continue;
    if (isWanted(cwd, search)) found.push({ file, conversationId, cwd, updatedAt });
  }
  return found;
}

/** Only the days from the parent's first to its last can hold its subagents. */
async function subagents({ file }: TranscriptRef, id: string): Promise<TranscriptRef[]> {
  const lastDay = new Date((changedAt(file, { env: {} }) ?? 0) + 86_400_000).toISOString().slice(0, 10);
  const children: TranscriptRef[] = [];
  for (const other of rolloutsNear(file)) {
    const name = path.basename(other);
    if (!name.startsWith("rollout-") || name.slice(0, 27) < path.basename(file).slice(0, 27)) continue;
    if (other === file || name.slice(8, 18) > lastDay) continue;
    if (parentThread(await metaOf(other)) === id) children.push({ file: other });
  }
  return children;
}

async function* inherited(file: string, first: Row, visited: Set<string>): AsyncGenerator<Row> {
  const base = asRow(asRow(first.payload).history_base);
  const id = asText(base.thread_id);
  const parent = id === undefined ? undefined : findThread(file, id);
  if (parent === undefined || visited.has(parent.file)) return;
  visited.add(parent.file);
  const end = asInteger(base.end_ordinal_exclusive) ?? 0;
  for await (const row of wholeHistory(parent.file, visited)) {
    if ((asInteger(row.ordinal) ?? 0) >= end && row.type !== "session_meta") return;
    yield row;
  }
}

async function* wholeHistory(file: string, visited: Set<string>): AsyncGenerator<Row> {
  const bytes = await TextBytes.open(file);
  try {
    for await (const row of fileSource(bytes).rows(noFlaws())) {
      yield row;
      if (row.type === "session_meta") yield* inherited(file, row, visited);
    }
  } finally {
    bytes.close();
  }
}

function findThread(near: string, id: string): TranscriptRef | undefined {
  const file = rolloutsNear(near).find((other) => other.replace(ROLLOUT, "").endsWith(id));
  return file === undefined || file === near ? undefined : { file };
}

/** All the rollouts of the Codex home that a file is in; for a file copied elsewhere, those beside it. */
function rolloutsNear(file: string): string[] {
  const folder = path.dirname(file);
  return DAY_FOLDER.test(folder) ? rolloutsOf(folder.replace(DAY_FOLDER, "")) : pathsIn(folder, ROLLOUT);
}

function rolloutsOf(home: string): string[] {
  const numbered = (folder: string): string[] => pathsIn(folder, /^\d+$/);
  const days = numbered(path.join(home, "sessions")).flatMap(numbered).flatMap(numbered);
  return [...days, path.join(home, "archived_sessions")].flatMap((folder) => pathsIn(folder, ROLLOUT));
}

async function metaOf(file: string): Promise<Row> {
  const first = await peekRow(file, () => true);
  return first?.type === "session_meta" ? asRow(first.payload) : {};
}
