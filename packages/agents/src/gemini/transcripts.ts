import { readFileSync } from "node:fs";
import path from "node:path";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { decodeText } from "@agent-continuity/home/text-file";
import { changedAt, isWanted, pathsIn, peekRow, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptSearch } from "../transcript/format.ts";
import { asRow, asText, parseJson } from "../transcript/loose-json.ts";
import { geminiFormat } from "./transcript.ts";

const CHAT = /\.jsonl?$/;
/** The second is used under macOS's sandbox. */
const PROJECT_FOLDERS = [".gemini/tmp", ".cache/.gemini/tmp"];

export const transcripts: AgentTranscripts = {
  format: geminiFormat,
  find,
  async parent({ file }, id) {
    for (const other of pathsIn(path.resolve(file, "../.."), CHAT)) {
      if (other.includes(id.slice(0, 8)) && (await headerOf(other))?.sessionId === id) return { file: other };
    }
    return undefined;
  },
  subagents: async ({ file }, id) =>
    pathsIn(path.resolve(file, "..", path.basename(id)), CHAT).map((child) => ({ file: child })),
  folderOf(file) {
    const chats = [path.resolve(file, ".."), path.resolve(file, "../..")].find(
      (folder) => path.basename(folder) === "chats",
    );
    return chats && projectRoot(path.dirname(chats));
  },
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  const home = search.env.GEMINI_CLI_HOME || userHome(search.env);
  for (const project of PROJECT_FOLDERS.flatMap((folder) => pathsIn(path.join(home, folder)))) {
    const root = projectRoot(project);
    if (root !== undefined && !isWanted(root, search)) continue;
    for (const file of pathsIn(path.join(project, "chats"), CHAT)) {
      const updatedAt = changedAt(file, search);
      if (updatedAt === undefined) continue;
      const header = await headerOf(file);
      const conversationId = asText(header?.sessionId);
      // Older versions kept only a hash of the folder's path.
      const cwd = root ?? search.folders?.find((folder) => sha256Hex(folder) === header?.projectHash);
      if (conversationId === undefined || header?.kind === "subagent") continue;
      if (isWanted(cwd, search)) found.push({ file, conversationId, cwd, updatedAt });
    }
  }
  return found;
}

function headerOf(file: string): ReturnType<typeof peekRow> {
  return peekRow(file, (row) => "sessionId" in row);
}

function projectRoot(project: string): string | undefined {
  const { projects } = asRow(parseJson(textOrBlank(path.resolve(project, "../../projects.json"))));
  const listed = Object.entries(asRow(projects)).find(([, slug]) => slug === path.basename(project));
  return asText(textOrBlank(path.join(project, ".project_root")).trim()) ?? listed?.[0];
}

function textOrBlank(file: string): string {
  try {
    return decodeText(readFileSync(file), { name: file });
  } catch {
    return "";
  }
}
