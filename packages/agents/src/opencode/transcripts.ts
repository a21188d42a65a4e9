import { existsSync } from "node:fs";
import path from "node:path";
import { changedAt, isWanted, pathsIn, peekRow, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptRef } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { opencodeFormat } from "./transcript.ts";

const MAX_EXPORTS = 200;

export function opencodeDatabase(env: NodeJS.ProcessEnv): string {
  return path.join(env.XDG_DATA_HOME || path.join(userHome(env), ".local/share"), "opencode/opencode.db");
}

export const transcripts: AgentTranscripts = {
  format: opencodeFormat,
  async find(search) {
    const file = opencodeDatabase(search.env);
    if (!existsSync(file) || (changedAt(file, search) ?? changedAt(`${file}-wal`, search)) === undefined) return [];
    const found = await sessionsIn(file, (session) => session.parentID === null);
    return found.filter(({ cwd, updatedAt }) => isWanted(cwd, search) && updatedAt >= (search.since ?? 0));
  },
  // An export holds one conversation, and only a reference into the database has an id.
  async parent({ file, conversationId }, id) {
    if (conversationId === undefined) return exportBeside(file, id);
    return (await sessionsIn(file, (session) => session.id === id))[0];
  },
  async subagents({ file, conversationId }, id) {
    return conversationId === undefined ? [] : sessionsIn(file, (session) => session.parentID === id);
  },
  database: {
    conversations: (file) => sessionsIn(file, (session) => session.parentID === null),
    open: async (file, id) => (await import("./database.ts")).openSession(file, id),
  },
};

async function exportBeside(file: string, id: string): Promise<TranscriptRef | undefined> {
  for (const other of pathsIn(path.dirname(file), /\.json$/).slice(0, MAX_EXPORTS)) {
    if (asRow((await peekRow(other, () => true))?.info).id === id) return { file: other };
  }
  return undefined;
}

async function sessionsIn(file: string, wanted: (session: Row) => boolean): Promise<FoundTranscript[]> {
  const sessions = await (await import("./database.ts")).listSessions(file);
  return sessions.filter(wanted).map(({ id, directory, updated }) => ({
    file,
    conversationId: String(id),
    cwd: asText(directory),
    updatedAt: Number(updated),
  }));
}
