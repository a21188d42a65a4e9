// `projects/PROJECT/agent-transcripts/ID.jsonl`, or `ID/ID.jsonl` beside `ID/subagents/`.
import { existsSync } from "node:fs";
import path from "node:path";
import { changedAt, isWanted, pathsIn, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptSearch } from "../transcript/format.ts";
import { cursorFormat } from "./transcript.ts";
import { workspaceFor, workspacesOf } from "./workspace.ts";

const TRANSCRIPTS = "agent-transcripts";
const JSON_LINES = /\.jsonl$/;

export const transcripts: AgentTranscripts = {
  format: cursorFormat,
  find,
  async parent({ file }, id) {
    const parent = path.resolve(file, "../..", `${id}.jsonl`);
    return existsSync(parent) ? { file: parent } : undefined;
  },
  subagents: async ({ file }, id) =>
    pathsIn(path.resolve(file, "../..", path.basename(id), "subagents"), JSON_LINES).map((child) => ({ file: child })),
  folderOf(file) {
    const end = file.lastIndexOf(`${path.sep}${TRANSCRIPTS}${path.sep}`);
    return end < 0 ? undefined : workspaceFor(file, workspacesOf(file.slice(0, end)));
  },
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const { env } = search;
  const homes = [env.CURSOR_DATA_DIR, env.CURSOR_CONFIG_DIR, path.join(userHome(env), ".cursor")];
  const projects = [...new Set(homes)].flatMap((home) => (home ? pathsIn(path.join(home, "projects")) : []));
  const found = projects.flatMap((project) => {
    const recent = conversationsIn(project, search);
    const workspaces = recent.length === 0 ? [] : workspacesOf(project);
    if (search.folders && !workspaces.some((folder) => isWanted(folder, search))) return [];
    return recent.map((one) => ({ ...one, cwd: workspaceFor(one.file, workspaces) }));
  });
  // A conversation may be there in both layouts, and then the later file counts.
  const oldestFirst = found.filter(({ cwd }) => isWanted(cwd, search)).sort((a, b) => a.updatedAt - b.updatedAt);
  return [...new Map(oldestFirst.map((one) => [one.conversationId, one])).values()];
}

function conversationsIn(project: string, search: TranscriptSearch): Omit<FoundTranscript, "cwd">[] {
  return pathsIn(path.join(project, TRANSCRIPTS), /^[\w-]+(?:\.jsonl)?$/).flatMap((entry) => {
    const conversationId = path.basename(entry, ".jsonl");
    const file = JSON_LINES.test(entry) ? entry : path.join(entry, `${conversationId}.jsonl`);
    const updatedAt = changedAt(file, search);
    return updatedAt === undefined ? [] : [{ file, conversationId, updatedAt }];
  });
}
