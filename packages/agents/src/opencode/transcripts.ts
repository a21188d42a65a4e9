import { existsSync } from "node:fs";
import path from "node:path";
import { isContinuityError } from "@agent-continuity/core/errors";
import { changedAt, isWanted, pathsIn, peekRow, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptRef, TranscriptSearch } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { isHeadless, opencodeFormat } from "./transcript.ts";

const MAX_EXPORTS = 200;

export const transcripts: AgentTranscripts = {
  format: opencodeFormat,
  find,
  // An export holds one conversation, and only a reference into the database has an id.
  async parent({ file, conversationId }, id) {
    if (conversationId === undefined) return exportBeside(file, id);
    return (await sessionsIn(file, (session) => session.id === id))[0];
  },
  async subagents({ file, conversationId }, id) {
    return conversationId === undefined ? [] : sessionsIn(file, (session) => session.parentID === id);
  },
  database: {
    tables: ["session", "message", "part"],
    conversations: (file) => sessionsIn(file, (session) => session.parentID === null),
    open: async (file, id) => (await import("./database.ts")).openSession(file, id),
  },
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  const files = databases(search.env);
  for (const file of files) {
    if ((changedAt(file, search) ?? changedAt(`${file}-wal`, search)) === undefined) continue;
    try {
      found.push(...(await sessionsIn(file, (session) => session.parentID === null)));
    } catch (error) {
      // One database that cannot be read must not hide the others.
      if (!isContinuityError(error) || (files.length === 1 && !search.onSkipped)) throw error;
      search.onSkipped?.(file, error.message);
    }
  }
  // A database may be a copy of another. A conversation is where it went furthest, or else in the first.
  const newestLast = found.toReversed().sort((a, b) => a.updatedAt - b.updatedAt);
  const conversations = [...new Map(newestLast.map((each) => [each.conversationId, each])).values()];
  return conversations.filter(({ cwd, updatedAt }) => isWanted(cwd, search) && updatedAt >= (search.since ?? 0));
}

/** A build from Nix or from source names its database after its channel. */
function databases(env: NodeJS.ProcessEnv): string[] {
  const folder = path.join(env.XDG_DATA_HOME || path.join(userHome(env), ".local/share"), "opencode");
  const named = [env.OPENCODE_DB || [], "opencode.db"].flat().map((name) => path.resolve(folder, name));
  return [...new Set([...named, ...pathsIn(folder, /^opencode-.+\.db$/)])].filter((file) => existsSync(file));
}

async function exportBeside(file: string, id: string): Promise<TranscriptRef | undefined> {
  for (const other of pathsIn(path.dirname(file), /\.json$/).slice(0, MAX_EXPORTS)) {
    if (asRow((await peekRow(other, () => true))?.info).id === id) return { file: other };
  }
  return undefined;
}

async function sessionsIn(file: string, wanted: (session: Row) => boolean): Promise<FoundTranscript[]> {
  const sessions = await (await import("./database.ts")).listSessions(file);
  return sessions.filter(wanted).map((session) => ({
    file,
    conversationId: String(session.id),
    cwd: asText(session.directory),
    updatedAt: Number(session.updated),
    headless: isHeadless(session),
  }));
}
