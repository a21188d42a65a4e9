// What a task has changed as a whole. Its pushed commits are no longer work to carry, but are still its doing.
import type { FileChange, WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import { type FileChoice, isDuring, type WorkingTime } from "./choose-files.ts";
import { hasCommit, isAncestor } from "./commits.ts";
import { shownName } from "./file-names.ts";
import type { Git } from "./git.ts";
import { changesBetween, changesIn, pathsOf, treeOf, withChanges } from "./trees.ts";

type State = Pick<WorkspaceState, "base_commit" | "head_commit" | "tree" | "changed_files">;

const KINDS: Record<string, FileChange["kind"]> = { A: "added", D: "deleted", R: "renamed" };
const MAX_COMMITS = 1000;

export async function taskChanges(
  git: Git,
  state: State,
  { turns = [], previous, isInstalled }: FileChoice,
): Promise<Pick<WorkspaceState, "start_commit" | "changes">> {
  const own = await commitsDuring(git, state.head_commit, turns);
  const start = await startOf(git, state, own.at(-1), previous?.start_commit);
  // What was pulled in since the start is someone else's doing.
  const touched = new Set([
    ...state.changed_files,
    ...(previous?.changes ?? []).flatMap(({ path, from }) => [path, from]),
    ...pathsOf(
      await changesIn(
        git,
        own.map(({ id }) => id),
      ),
    ),
  ]);
  const startTree = await treeOf(git, start);
  const all = await changesBetween(git, startTree, state.tree);
  const changes = all.filter(
    ({ path }) => (state.base_commit === null || touched.has(shownName(path))) && !isInstalled?.(path),
  );
  const tree = changes.length === all.length ? state.tree : await withChanges(git, startTree, changes);
  return { start_commit: start ?? undefined, changes: await describeChanges(git, startTree, tree) };
}

export async function describeChanges(git: Git, from: string, to: string): Promise<FileChange[]> {
  const options = ["-r", "-z", "--name-status", "--find-renames", "--ignore-submodules=none"];
  const records = (await git.fetchingLazily().records(["diff-tree", ...options, from, to])).map(shownName);
  const changes: FileChange[] = [];
  for (let index = 0; index < records.length;) {
    const kind = KINDS[records[index++]?.charAt(0) ?? ""] ?? "modified";
    const renamed = kind === "renamed" && { from: records[index++] };
    changes.push({ path: records[index++] ?? "", kind, ...renamed });
  }
  return changes;
}

/** The commits that this user made during the turns, newest first. */
async function commitsDuring(git: Git, head: string | null, turns: WorkingTime[]) {
  if (head === null || turns.length === 0) return [];
  // A commit's time has whole seconds.
  const spans = turns.map(({ fromMs, toMs }) => ({ fromMs: Math.floor(fromMs / 1000) * 1000, toMs }));
  const since = new Date(Math.min(...spans.map(({ fromMs }) => fromMs))).toISOString();
  const email = /<(.*)>/.exec((await git.answer(["var", "GIT_COMMITTER_IDENT"])) ?? "")?.[1];
  const options = ["--no-commit-header", "--format=%H %ct %P%x09%ce", `--since=${since}`, `--max-count=${MAX_COMMITS}`];
  return (await git.lines(["rev-list", "--no-merges", "--topo-order", ...options, head, "--"])).flatMap((line) => {
    const [id = "", seconds, parent] = line.split(/[ \t]/);
    const isOwn = line.endsWith(`\t${email}`) && isDuring(spans, Number(seconds) * 1000);
    // A first commit is a project's beginning, and not a change to it.
    return isOwn && parent ? [{ id, parent }] : [];
  });
}

async function startOf(
  git: Git,
  { base_commit: base, head_commit: head }: State,
  firstOwn: { parent: string } | undefined,
  known: string | undefined,
): Promise<string | null> {
  if (known !== undefined && (await hasCommit(git, known))) return known;
  if (firstOwn && (base === null || (await isAncestor(git, firstOwn.parent, base)))) return firstOwn.parent;
  return base ?? head;
}
