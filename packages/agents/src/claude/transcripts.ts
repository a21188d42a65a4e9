import { existsSync } from "node:fs";
import path from "node:path";
import { changedAt, isWanted, pathsIn, peekRow, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptSearch } from "../transcript/format.ts";
import { asText } from "../transcript/loose-json.ts";
import { isHeadless } from "./describe.ts";
import { claudeFormat } from "./transcript.ts";

/** Longer keys are cut, and end in a hash. */
const MAX_KEY_LENGTH = 200;

export const transcripts: AgentTranscripts = {
  format: claudeFormat,
  find,
  async parent({ file }, id) {
    const name = `${path.basename(id)}.jsonl`;
    // Subagents were first kept beside their parent, and later in a folder named after it.
    const places = [path.resolve(file, "../../..", name), path.resolve(file, "..", name)];
    const found = places.find((place) => place !== file && existsSync(place));
    return found === undefined ? undefined : { file: found };
  },
  async subagents({ file }, id) {
    const folder = path.resolve(file, "..", path.basename(id), "subagents");
    // A compaction is written as a subagent too, and only repeats its parent.
    return pathsIn(folder, /^agent-(?!acompact).*\.jsonl$/).map((child) => ({ file: child }));
  },
};

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const config = search.env.CLAUDE_CONFIG_DIR || path.join(userHome(search.env), ".claude");
  const projects = pathsIn(path.join(config, "projects")).filter((folder) => mayBeWanted(folder, search));
  const found: FoundTranscript[] = [];
  for (const file of projects.flatMap((folder) => pathsIn(folder, /^(?!agent-).*\.jsonl$/))) {
    const updatedAt = changedAt(file, search);
    if (updatedAt === undefined) continue;
    const row = await peekRow(file, (candidate) => typeof candidate.cwd === "string");
    const cwd = asText(row?.cwd);
    const conversationId = path.basename(file, ".jsonl");
    if (row && isWanted(cwd, search)) found.push({ file, conversationId, cwd, updatedAt, headless: isHeadless(row) });
  }
  return found;
}

/** A project's folder is named after its path, but many paths share a name: only the rows can confirm it. */
function mayBeWanted(project: string, { folders }: TranscriptSearch): boolean {
  const keys = folders?.map((folder) => folder.replace(/[^a-zA-Z0-9]/g, "-").slice(0, MAX_KEY_LENGTH));
  return keys?.some((key) => path.basename(project).startsWith(key)) ?? true;
}
