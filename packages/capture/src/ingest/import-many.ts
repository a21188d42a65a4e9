import { conversationsIn } from "@agent-continuity/agents/transcript/open";
import { transcriptStamp } from "@agent-continuity/agents/transcript/stamp";
import type { TranscriptRef } from "@agent-continuity/agents/transcript/format";
import type { Client } from "@agent-continuity/client/client";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { fileStamp } from "@agent-continuity/home/file-stamp";
import type { WholeImport } from "./conversations.ts";
import { type AgentTranscript, findTranscripts, type TranscriptQuery } from "./find-transcripts.ts";
import { byTask, importTasks } from "./import-order.ts";
import { importNamedFile, importTranscript } from "./import-transcript.ts";
import type { Imported, ImportOptions } from "./imported.ts";
import { isStillStored, noteWholeImport, unchangedTranscripts } from "./unchanged.ts";

export interface ImportReport {
  sessions: Imported[];
  skipped: { file: string; reason: string }[];
}

export interface ManyOptions extends Omit<ImportOptions, "cause" | "onProgress"> {
  /** `share` is how much of the whole import is done, from 0 to 1. */
  onProgress: (progress: { done: number; total: number; share: number }) => void;
}

type ImportOne<Ref> = (ref: Ref, onProgress: (file: string, share: number) => void) => Promise<Imported[]>;

/** One bad file fails the import, but only after the others are in. */
export async function importFiles(client: Client, files: string[], options: ManyOptions): Promise<ImportReport> {
  const refs = files.map((file) => ({ file, encoding: options.encoding }));
  const tasks = await tasksOf(client, refs, options);
  const { sessions, failures } = await importAll(refs, tasks, options, ({ file }, onProgress) =>
    importNamedFile(client, file, { ...options, cause: "sent", onProgress }),
  );
  const [first] = failures;
  if (!first) return { sessions, skipped: [] };
  if (files.length === 1) throw first.error;
  const count = `Imported ${files.length - failures.length} of ${files.length} files.`;
  const message = [...failures.map(({ error }) => error.message), count].join(" ");
  throw new ContinuityError(first.error.code, message, { hint: first.error.hint });
}

/** The tasks that were worked on last come first, since their user is likely to want them first. */
export async function importFound(client: Client, query: TranscriptQuery, options: ManyOptions): Promise<ImportReport> {
  const skipped: ImportReport["skipped"] = [];
  const onSkipped = (file: string, reason: string) => skipped.push({ file, reason });
  const readsAfresh = options.includePaused || options.sessionId !== undefined;
  const unchanged = readsAfresh ? undefined : await unchangedTranscripts(client.home);
  const found = await findTranscripts({ ...query, onSkipped, known: [...(unchanged?.keys() ?? [])] });

  const repeats = new Map<AgentTranscript, Imported>();
  for (const one of found) {
    const repeat = unchanged?.get(one);
    if (repeat && (await isStillStored(client, repeat))) repeats.set(one, repeat.imported);
  }
  const changed = found.filter((one) => !repeats.has(one)).reverse();
  const repeated = found.filter((one) => repeats.has(one));
  const tasks = [repeated, ...(await tasksOf(client, changed, options)).reverse()];
  const { sessions, failures } = await importAll(found, tasks, options, async (one, onProgress) => {
    const repeat = repeats.get(one);
    return repeat ? [repeat] : importAndNote(client, one, { ...options, cause: "discovered", onProgress });
  });
  return { sessions, skipped: [...skipped, ...failures.map(({ file, error }) => ({ file, reason: error.message }))] };
}

async function importAndNote(client: Client, found: AgentTranscript, options: ImportOptions): Promise<Imported[]> {
  const { file, conversationId, cwd: heldIn } = found;
  const stamps: WholeImport["stamps"] = { whole: await transcriptStamp(file), files: {} };
  const onProgress = (begun: string, share: number) => {
    stamps.files[begun] ??= fileStamp(begun);
    options.onProgress?.(begun, share);
  };
  const results = await importTranscript(client, file, { ...options, conversationId, heldIn, onProgress });
  // A database is always opened, since it may hold other conversations that no import has taken yet.
  const [ref] = await conversationsIn(file, conversationId);
  if (results[0] && ref?.conversationId === undefined) noteWholeImport(client.home, found, results[0], stamps);
  return results;
}

async function tasksOf<Ref extends TranscriptRef>(client: Client, refs: Ref[], options: ManyOptions): Promise<Ref[][]> {
  return refs.length === 1 || options.sessionId !== undefined ? [refs] : byTask(client.home, refs);
}

/** Gives the results in the order of `refs`, whatever order the tasks end in. */
async function importAll<Ref extends TranscriptRef>(
  refs: Ref[],
  tasks: Ref[][],
  options: ManyOptions,
  importOne: ImportOne<Ref>,
): Promise<{ sessions: Imported[]; failures: { file: string; error: ContinuityError }[] }> {
  const results = new Map<Ref, Imported[]>();
  const errors = new Map<Ref, ContinuityError>();
  const underWay = new Map<Ref, number>();
  const show = () => {
    const done = results.size + errors.size;
    const share = [...underWay.values()].reduce((sum, part) => sum + part, done) / refs.length;
    options.onProgress({ done, total: refs.length, share });
  };
  await importTasks(tasks, async (ref) => {
    const onProgress = (_file: string, share: number) => {
      underWay.set(ref, Math.max(share, underWay.get(ref) ?? 0));
      show();
    };
    try {
      results.set(ref, await importOne(ref, onProgress));
    } catch (error) {
      if (!isContinuityError(error, "invalid_input", "limit_exceeded", "not_found", "gone")) throw error;
      errors.set(ref, error);
    }
    underWay.delete(ref);
    show();
  });
  return {
    sessions: refs.flatMap((ref) => results.get(ref) ?? []),
    failures: refs.flatMap((ref) => {
      const error = errors.get(ref);
      return error ? { file: ref.file, error } : [];
    }),
  };
}
