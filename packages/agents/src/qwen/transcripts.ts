import { existsSync } from "node:fs";
import path from "node:path";
import { changedAt, isWanted, pathsIn, peekRow } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptSearch } from "../transcript/format.ts";
import { asText } from "../transcript/loose-json.ts";
import { projectFolders } from "./folders.ts";
import { qwenFormat } from "./transcript.ts";

const CHAT = /\.jsonl$/;

/** A project's folder has `chats/ID.jsonl`, and the subagents of each in `subagents/ID/`. */
export const transcripts: AgentTranscripts = {
  format: qwenFormat,
  find,
  async parent(child, id) {
    const file = path.resolve(child.file, "../../../chats", `${path.basename(id)}.jsonl`);
    return existsSync(file) ? { file } : undefined;
  },
  subagents: async (parent, id) =>
    pathsIn(path.resolve(parent.file, "../../subagents", path.basename(id)), CHAT).map((file) => ({ file })),
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  for (const file of projectFolders(search).flatMap((project) => pathsIn(path.join(project, "chats"), CHAT))) {
    const updatedAt = changedAt(file, search);
    if (updatedAt === undefined) continue;
    const row = await peekRow(file, (candidate) => "cwd" in candidate);
    const [conversationId, cwd] = [asText(row?.sessionId), asText(row?.cwd)];
    if (conversationId !== undefined && isWanted(cwd, search)) found.push({ file, conversationId, cwd, updatedAt });
  }
  return found;
}
