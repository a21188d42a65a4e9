import { existsSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import type { WorkspaceState } from "@agent-continuity/core/events/attachment-bodies";
import type { EarlierVersions } from "@agent-continuity/core/wire/workspace";
import { packWork } from "@agent-continuity/core/work/pack";
import { chooseUntracked, type FileChoice } from "./choose-files.ts";
import { earlierVersions } from "./earlier-versions.ts";
import { entryAt, isUnder, shownName } from "./file-names.ts";
import { Git } from "./git.ts";
import { assertNotHalfApplied } from "./index-lock.ts";
import { locateContent } from "./lfs.ts";
import { operationUnderWay, reading, readLocalChanges, snapshotFiles } from "./local-changes.ts";
import { type ListedObject, listObjects, readObjects } from "./objects.ts";
import { someOf } from "./refusals.ts";
import type { Repository } from "./repository.ts";
import { type Scratch, withScratch } from "./scratch.ts";
import {
  type Candidates,
  EXCLUDED,
  isExcluded,
  keyOf,
  type Omission,
  screenFiles,
  type Screening,
  type Version,
} from "./screen-files.ts";
import { assertCarriable } from "./size-limit.ts";
import { taskChanges } from "./task-changes.ts";
import {
  changesBetween,
  changesIn,
  pathsOf,
  SUBMODULE,
  treeOf,
  withoutChanges,
  type Work,
  writeTree,
} from "./trees.ts";
import { findUnpushed } from "./unpushed.ts";
import { withhold } from "./withhold.ts";
import { findWorkTree } from "@agent-continuity/home/work-tree";

export interface CaptureOptions extends FileChoice, Screening {
  /** A git branch that is not checked out. Its commits are recorded, and nothing of the work tree. */
  branch?: { name: string; tip: string } | undefined;
}

export interface CapturedWork {
  state: WorkspaceState;
  /** Null when there is nothing to carry: no unpushed commit and no change. */
  content: Buffer | null;
}

export interface Capture extends CapturedWork {
  /** Every object of the work. `content` has those that were not `stored`. */
  objects: string[];
  earlier: EarlierVersions;
  /** Every file of which some version travels, be it only in an earlier commit. */
  files: string[];
  omissions: Omission[];
  /** Uncommitted files of our own `install`. */
  installed: string[];
}

type Gathered = Pick<Capture, "omissions" | "installed"> & { work: Work };

const OWN_WORK = { kind: "submodule", why: "is a submodule with work of its own: commit and push that there" } as const;
const NESTED = { kind: "repository", why: "is another repository" } as const;
const NO_CONTENT = { kind: "lfs_content", why: "is a Git LFS pointer whose content is not on this machine" } as const;

/** Records the unpushed commits and the uncommitted changes. It writes nothing in the repository. */
export function captureWork(repository: Repository, options: CaptureOptions): Promise<Capture> {
  return withScratch(repository, async (scratch) => {
    const { git } = scratch;
    const { work, omissions, installed } = await gather(repository, scratch, options);
    const { commits, bases } = await findUnpushed(git, work.head);
    const base = bases[0] ?? null;
    const objectsOf = ({ head, tree, staged }: Work) => listObjects(git, [head, tree, staged], bases);

    const listed = await objectsOf(work);
    const lfs = await locateContent(repository, scratch, listed);
    const commitIds = commits.map(({ id }) => id);
    const versions = await versionsIn(git, work, commitIds);
    const verdict = await screenFiles(git, { versions, commits: commitIds, base, listed, lfs }, options);
    const clean = await withhold(git, work, commits, verdict);
    const carried = await withLfsContent(git, clean === work ? listed : await objectsOf(clean), lfs);
    assertCarriable(carried);
    const banned = new Set(verdict.files.map(keyOf));
    const sent = versions.filter((version) => !banned.has(keyOf(version)));
    assertWithheld(carried, sent, verdict.files);

    omissions.push(...verdict.files, ...(await incomplete(repository.root, versions, lfs)));
    const leftOut = onceEach(omissions);
    const state = await describe(git, clean, base, options);
    const isEmpty = commits.length === 0 && state.changed_files.length === 0 && state.staged_tree === undefined;
    const unsent = await readObjects(
      git,
      carried.filter(({ id }) => !options.stored?.has(id)),
    );
    const { unsent: unsentEarlier, ...earlier } = await earlierVersions(
      git,
      { work: clean, bases, objects: carried },
      options,
    );
    return {
      state: {
        ...state,
        git_branch: options.branch?.name ?? repository.branch,
        modified_ms: options.branch ? undefined : state.changed_files.map((name) => modifiedMs(repository.root, name)),
        unpushed_commits: commits.length,
        original_head: clean.head === work.head ? undefined : (work.head ?? undefined),
        withheld_files: pathsOf(leftOut),
        left_out: leftOut.map((omission) => ({ path: omission.path, kind: omission.kind })),
      },
      content: isEmpty ? null : await packWork({ requires: bases, objects: [...unsent, ...unsentEarlier] }),
      objects: carried.map(({ id }) => id),
      earlier,
      files: [...new Set([...state.changed_files, ...pathsOf(sent).map(shownName)])].sort(),
      omissions: leftOut,
      installed,
    };
  });
}

/** The task's files as they are now, before any is judged. */
async function gather(repository: Repository, scratch: Scratch, options: CaptureOptions): Promise<Gathered> {
  const { files, git } = scratch;
  if (options.branch) {
    const tree = await treeOf(git, options.branch.tip);
    return { work: { head: options.branch.tip, tree, staged: tree }, omissions: [], installed: [] };
  }
  const { head, root } = repository;
  const local = await readLocalChanges(scratch);
  assertSettled(repository, local.conflicted);
  const staged = await writeTree(files);
  const untracked = await chooseUntracked(reading(scratch), local, options);
  const present = [...local.edited, ...untracked.filter((name) => !name.endsWith("/"))];
  const isInstalled = (name: string) => !options.include?.includes(name) && options.isInstalled?.(name);
  const taken = present.filter((name) => !isInstalled(name) && !isExcluded(options, name));
  assertCarriable(taken.map((name) => ({ name, size: entryAt(root, name)?.size ?? 0 })));
  const tree = await snapshotFiles(scratch, taken, pathsOf(local.deleted));

  const stagedByInstall = (await changesBetween(git, await treeOf(git, head), staged)).filter((change) =>
    isInstalled(change.path),
  );
  const isOtherClone = (name: string) => findWorkTree(path.join(root, name))?.commonDir !== repository.commonDir;
  return {
    work: {
      head,
      tree: await withoutChanges(git, tree, stagedByInstall),
      staged: await withoutChanges(git, staged, stagedByInstall),
    },
    omissions: [
      ...present.filter((name) => isExcluded(options, name)).map((name) => ({ path: name, ...EXCLUDED })),
      ...local.submodules.map((name) => ({ path: name, ...OWN_WORK })),
      ...untracked
        .filter((name) => name.endsWith("/") && isOtherClone(name))
        .map((name) => ({ path: name, ...NESTED })),
    ],
    installed: [...new Set([...present.filter(isInstalled), ...pathsOf(stagedByInstall)])],
  };
}

function modifiedMs(root: string, name: string): number {
  return Math.max(Math.floor(entryAt(root, name)?.mtimeMs ?? 0), 0);
}

function assertSettled(repository: Repository, conflicted: string[]): void {
  assertNotHalfApplied(repository);
  const operation = operationUnderWay(repository);
  if (operation !== undefined) {
    throw new ContinuityError("conflict", `A ${operation} is under way, so the work tree is not the task's work.`, {
      hint: operation === "bisect" ? "Run `git bisect reset`." : `Run \`git ${operation} --continue\`, or \`--abort\`.`,
    });
  }
  if (conflicted.length === 0) return;
  throw new ContinuityError("conflict", `There are unresolved conflicts in ${someOf(conflicted)}.`, {
    hint: "Resolve them, and `git add` the files.",
  });
}

async function versionsIn(git: Git, { head, tree, staged }: Work, commits: string[]): Promise<Version[]> {
  const headTree = await treeOf(git, head);
  const versions = [
    ...(await changesIn(git, commits)),
    ...(await changesBetween(git, headTree, staged)),
    ...(await changesBetween(git, headTree, tree)),
  ];
  return [...new Map(versions.map((version) => [keyOf(version), version])).values()];
}

async function withLfsContent(git: Git, listed: ListedObject[], lfs: Candidates["lfs"]): Promise<ListedObject[]> {
  const contents = [];
  for (const { id, name } of listed) {
    const { file, size = 0 } = lfs.get(id) ?? {};
    if (file) contents.push({ id: await git.text(["hash-object", "-w", "--no-filters", "--", file]), name, size });
  }
  return [...new Map([...listed, ...contents].map((object) => [object.id, object])).values()];
}

/** A last look at what will really travel. The same content may do so under a name that is harmless. */
function assertWithheld(carried: ListedObject[], sent: Version[], withheld: Version[]): void {
  const ids = new Set(withheld.map(({ after }) => after.id));
  for (const { after } of sent) ids.delete(after.id);
  if (carried.some(({ id }) => ids.has(id))) throw new Error("A file could not be left out of the work.");
}

/** Entries that travel, but stand for something that does not. */
async function incomplete(root: string, versions: Version[], lfs: Candidates["lfs"]): Promise<Omission[]> {
  const omissions: Omission[] = [];
  for (const { path: name, after } of versions) {
    if (lfs.get(after.id)?.file === null) omissions.push({ path: name, ...NO_CONTENT });
    if (after.mode !== SUBMODULE || !existsSync(path.join(root, name, ".git"))) continue;
    const holders = await new Git(path.join(root, name)).answer([
      "for-each-ref",
      "--contains",
      after.id,
      "refs/remotes",
    ]);
    if (holders === "") omissions.push({ path: name, ...OWN_WORK });
  }
  return omissions;
}

function onceEach(omissions: Omission[]): Omission[] {
  const byName = new Map(omissions.map(({ path: name, kind, why }) => [name, { path: shownName(name), kind, why }]));
  return [...byName.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
}

async function describe(git: Git, { head, tree, staged }: Work, base: string | null, options: CaptureOptions) {
  const namesSince = async (from: string) => pathsOf(await changesBetween(git, from, tree)).map(shownName);
  const headTree = await treeOf(git, head);
  const state = {
    base_commit: base,
    head_commit: head,
    tree,
    changed_files: await namesSince(await treeOf(git, base)),
  };
  const uncommitted_files = await namesSince(headTree);
  const included = new Set([...(options.include ?? []), ...(options.previous?.included_files ?? [])]);
  return {
    ...state,
    ...(await taskChanges(git, state, options)),
    uncommitted_files,
    included_files: uncommitted_files.filter((name) => [...included].some((place) => isUnder(place, name))),
    excluded_paths: options.exclude,
    staged_tree: staged === headTree ? undefined : staged,
  };
}
