// Diffs of recorded work, made from its git objects and the earlier versions that came with it.
import type { FileChange } from "@agent-continuity/core/events/attachment-bodies";
import type { FileDiff } from "@agent-continuity/core/wire/work-diff";
import { compareFile, type Comparison, MAX_COMPARED_BYTES, notCompared } from "@agent-continuity/core/work/file-diff";
import type { Known, PartialHistory, Versions } from "@agent-continuity/core/work/history";
import { notFound } from "../access/caller.ts";
import { workAt } from "../attachments/workspace.ts";
import type { Handlers } from "../handlers.ts";
import { openLine } from "../log/read.ts";
import type { Db } from "../schema.ts";
import { openWorks, type Work, type WorkContents } from "./contents.ts";

type Change = FileChange & Versions;

/** Of the files that one answer compares. */
const MAX_ANSWER_BYTES = 2 * MAX_COMPARED_BYTES;

export const workDiffOperations: Handlers<"diffWorkspace"> = {
  async diffWorkspace({ db }, caller, request) {
    const work = await workAt(db, await openLine(db, caller, request), request.at);
    const contents = await openWorks(db, request.session_id, [work]);
    const { history } = contents;
    const commits = history.commitsAfter(startOf(work), work.head_commit);
    const commit = commits.find(({ id }) => id === request.commit);
    if (request.commit && !commit) throw notFound(`Commit ${request.commit}`);

    const { files, isWhole } = commit
      ? history.differences(history.treeOf(commit.parents[0] ?? null), commit.tree)
      : { files: versionsBetween(history, undefined, work), isWhole: true };
    const changes = changesOf(files, work.changes).filter(({ path }) => path === (request.path ?? path));
    return {
      commits: commits.map(({ tree: _tree, parents: _parents, ...shown }) => shown),
      files: await diffsOf(contents, changes, [work]),
      is_whole: isWhole,
    };
  },
};

/** From one record of work to another. Where one is missing, what the other began from stands in for it. */
export async function diffWorks(
  db: Db,
  sessionId: string,
  from: Work | undefined,
  to: Work | undefined,
): Promise<FileDiff[]> {
  const works = [from, to].filter((work) => work !== undefined);
  const contents = await openWorks(db, sessionId, works);
  const changes = changesOf(versionsBetween(contents.history, from, to), from ? [] : to?.changes);
  return diffsOf(contents, changes, works);
}

/** Without a remote the whole history travels, and only the task's start tells its own commits from the rest. */
function startOf({ base_commit, start_commit }: Work): string | null {
  return base_commit ?? start_commit ?? null;
}

/** Only the files that the records name: between two bases, the others differ by someone else's doing. */
function versionsBetween(history: PartialHistory, from: Work | undefined, to: Work | undefined): Versions[] {
  const treeOf = (work?: Work, other?: Work): Known => work?.tree ?? (other && history.treeOf(startOf(other)));
  const [before, after] = [treeOf(from, to), treeOf(to, from)];
  if (before === after) return [];
  // Against its own start, a file that a record names has changed even if its content has not: in its mode.
  return [...new Set([from, to].flatMap((work) => (work ? pathsIn(work) : [])))]
    .sort()
    .map((path) => ({ path, before: history.fileAt(before, path), after: history.fileAt(after, path) }))
    .filter((file) => !from || !to || file.before !== file.after || file.before === undefined);
}

function pathsIn({ base_commit, changed_files, changes }: Work): string[] {
  return base_commit === null && changes ? changes.flatMap(({ path, from = path }) => [path, from]) : changed_files;
}

/** A deletion and an addition are a rename if git said so, or if the content is the same. */
function changesOf(files: Versions[], recorded: FileChange[] = []): Change[] {
  const deleted = new Map(files.filter(({ after }) => after === null).map((file) => [file.path, file]));
  const pathWith = new Map([...deleted.values()].map(({ before, path }) => [before, path]));
  const said = new Map(recorded.map((change) => [change.path, change]));
  const changes = files
    .filter(({ after }) => after !== null)
    .map((file): Change => {
      if (file.before) return { ...file, kind: "modified" };
      const { from = file.after && pathWith.get(file.after), kind } = said.get(file.path) ?? {};
      const source = deleted.get(from ?? "");
      if (source && deleted.delete(source.path)) {
        return { ...file, kind: "renamed", from: source.path, before: source.before };
      }
      const isNew = file.before === null || kind === "added";
      return isNew ? { ...file, kind: "added", before: null } : { ...file, kind: "modified" };
    });
  const deletions = [...deleted.values()].map((file): Change => ({ ...file, kind: "deleted" }));
  return [...changes, ...deletions].sort((one, other) => (one.path < other.path ? -1 : 1));
}

async function diffsOf(contents: WorkContents, changes: Change[], works: Work[]): Promise<FileDiff[]> {
  const included = new Set(works.flatMap(({ included_files = [] }) => included_files));
  let room = MAX_ANSWER_BYTES;
  const settledWithoutReading = ({ path, before, after }: Change): Comparison | undefined => {
    const sizes = [before, after].map((id) => (id && contents.sizeOf(id)) || 0);
    const bytes = sizes.reduce((sum, size) => sum + size);
    if (before && before === after) return notCompared();
    if (included.has(path)) return notCompared("included");
    if (Math.max(...sizes) > MAX_COMPARED_BYTES) return notCompared("too_large");
    if (bytes > room) return notCompared("not_loaded");
    room -= bytes;
    return undefined;
  };
  const settled = changes.map(settledWithoutReading);
  const toRead = changes.filter((_, index) => !settled[index]).flatMap(({ before, after }) => [before, after]);
  const read = await contents.read(toRead.filter((id) => typeof id === "string"));

  const contentOf = (id: Known) => (id === null ? Buffer.alloc(0) : read.get(id ?? ""));
  return changes.map(({ before, after, ...change }, index) => {
    const [old, now] = [contentOf(before), contentOf(after)];
    const isKnown = now && (old || after !== null);
    return { ...change, ...(settled[index] ?? (isKnown ? compareFile(old, now) : notCompared("not_stored"))) };
  });
}
