import { changedAt, isWanted, pathsIn, peekRow } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptSearch } from "../transcript/format.ts";
import { asText } from "../transcript/loose-json.ts";
import { sessionFolders } from "./folders.ts";
import { piFormat } from "./transcript.ts";

/** pi has no subagents. */
export const transcripts: AgentTranscripts = {
  format: piFormat,
  find,
  parent: async () => undefined,
  subagents: async () => [],
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  for (const file of sessionFolders(search).flatMap((folder) => pathsIn(folder, /\.jsonl$/))) {
    const updatedAt = changedAt(file, search);
    if (updatedAt === undefined) continue;
    const header = await peekRow(file, (row) => row.type === "session");
    const [conversationId, cwd] = [asText(header?.id), asText(header?.cwd)];
    if (conversationId !== undefined && isWanted(cwd, search)) found.push({ file, conversationId, cwd, updatedAt });
  }
  return found;
}
