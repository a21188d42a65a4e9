import path from "node:path";
import { changedAt, isWanted, pathsIn, peekRow, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptSearch } from "../transcript/format.ts";
import { asRow, asText } from "../transcript/loose-json.ts";
import { conversationsFolder } from "./home.ts";
import { copilotFormat } from "./transcript.ts";

export const transcripts: AgentTranscripts = {
  format: copilotFormat,
  find,
  // A subagent's events are among its parent's.
  parent: async () => undefined,
  subagents: async () => [],
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  const folder = conversationsFolder(userHome(search.env), search.env);
  for (const entry of pathsIn(folder, /^[\w-]+(?:\.jsonl)?$/)) {
    // Early versions kept one file for a conversation, and no folder.
    const file = entry.endsWith(".jsonl") ? entry : path.join(entry, "events.jsonl");
    const updatedAt = changedAt(file, search);
    if (updatedAt === undefined) continue;
    const { sessionId, context } = asRow((await peekRow(file, ({ type }) => type === "session.start"))?.data);
    const [conversationId, cwd] = [asText(sessionId), asText(asRow(context).cwd)];
    if (conversationId !== undefined && isWanted(cwd, search)) found.push({ file, conversationId, cwd, updatedAt });
  }
  return found;
}
