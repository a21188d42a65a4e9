import path from "node:path";
import { changedAt, isWanted, userHome } from "../transcript/folders.ts";
import type { AgentTranscripts, FoundTranscript, TranscriptRef, TranscriptSearch } from "../transcript/format.ts";
import { asRow, asText } from "../transcript/loose-json.ts";
import { isHeadless, parentThread } from "./describe.ts";
import { findRollout, metaOf, nameIndexNear, rolloutsNear, rolloutsOf, threadFiles, threadInName } from "./rollouts.ts";
import { openThread } from "./thread-source.ts";
import { codexFormat } from "./transcript.ts";

export const transcripts: AgentTranscripts = {
  format: codexFormat,
  find,
  async parent(child, id) {
    const file = findRollout(child.file, id);
    return file === undefined ? undefined : { file };
  },
  subagents,
  spread: { files: (file) => [threadFiles(file), nameIndexNear(file) ?? []].flat(), open: openThread },
};

const ORPHAN = "It is a subagent whose parent's file is gone. `import FILE` makes it a session of its own.";

async function find(search: TranscriptSearch): Promise<FoundTranscript[]> {
  const found: FoundTranscript[] = [];
  const rollouts = rolloutsOf(search.env.CODEX_HOME || path.join(userHome(search.env), ".codex"));
  const threadIds = new Set(rollouts.map(threadInName));
  for (const files of byThread(rollouts)) {
    const changes = files.flatMap((file) => changedAt(file, search) ?? []);
    if (changes.length === 0) continue;
    const threads = new Map<string, FoundTranscript>();
    for (const file of files) {
      const meta = await metaOf(file);
      const [conversationId, cwd] = [asText(meta.id), asText(meta.cwd)];
      if (conversationId === undefined || !isWanted(cwd, search)) continue;
      if ("subagent" in asRow(meta.source)) {
        const parent = parentThread(meta);
        if (parent !== undefined && !threadIds.has(parent)) search.onSkipped?.(file, ORPHAN);
        continue;
      }
      const thread = threads.get(conversationId) ?? { file, conversationId, cwd, updatedAt: Math.max(...changes) };
      threads.set(conversationId, { ...thread, headless: thread.headless !== false && isHeadless(meta) });
    }
    found.push(...threads.values());
  }
  return found;
}

/** Only the days from the parent's first to its last can hold its subagents. */
async function subagents({ file }: TranscriptRef, id: string): Promise<TranscriptRef[]> {
  const own = threadFiles(file);
  const start = path.basename(own[0] ?? file).slice(0, 27);
  const changed = Math.max(...own.map((each) => changedAt(each, { env: {} }) ?? 0));
  const lastDay = new Date(changed + 86_400_000).toISOString().slice(0, 10);
  const children: TranscriptRef[] = [];
  for (const [other = ""] of byThread(rolloutsNear(file))) {
    const name = path.basename(other);
    if (!name.startsWith("rollout-") || name.slice(0, 27) < start) continue;
    if (own.includes(other) || name.slice(8, 18) > lastDay) continue;
    if (parentThread(await metaOf(other)) === id) children.push({ file: other });
  }
  return children;
}

function byThread(files: string[]): string[][] {
  const threads = new Map<string, string[]>();
  for (const file of files) {
    const thread = threadInName(file) ?? file;
    threads.set(thread, [...(threads.get(thread) ?? []), file]);
  }
  return [...threads.values()];
}
