// Where in this clone a task lives: its work tree, its folder and its git branch.
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { isTrunk, tipOf, treeOnBranch } from "@agent-continuity/workspace/branches";
import { Git } from "@agent-continuity/workspace/git";
import { operationUnderWay } from "@agent-continuity/workspace/local-changes";
import { findRepository, type Repository } from "@agent-continuity/workspace/repository";
import { realPath } from "@agent-continuity/home/work-tree";
import { readConversation } from "../ingest/conversations.ts";
import { workTreeId } from "./applications.ts";
import { holdings, type WorkHistory } from "./history.ts";
import { type Choices, type Place, type Survey, survey } from "./survey.ts";

/** Somewhere that the task has been. `git_branch` is undefined where that is not known. */
interface Visit {
  /** Null if that work tree has been removed. */
  repository: Repository | null;
  folder: string;
  git_branch: string | null | undefined;
  position: number;
}

/** Surveys the task's own place in the clone of `here`. Null if the task has never been in this clone. */
export async function surveyOwnPlace(
  client: Client,
  history: WorkHistory,
  session: SessionView,
  here: Repository,
  choices: Choices,
): Promise<Survey | null> {
  const run = lastRun(history, here) ?? lastBareRun(history, here);
  const holding = lastHolding(history, here, run?.repository ?? null);
  if (run && run.git_branch === undefined && run.repository?.root === holding?.repository?.root) {
    run.git_branch = holding?.git_branch;
  }
  // A later run may be no more than a question in an old window, with another task's branch checked out.
  const visits = [run && run.position > (holding?.position ?? 0) ? run : undefined, holding];
  const { latest } = history;
  const isUnfinished = latest?.sha256 !== null || choices.turns.some(({ toMs }) => toMs > Date.parse(latest.at));
  const surveys = new Map<string, Survey>();
  let last: Survey | null = null;
  for (const visit of visits.filter((each) => each !== undefined)) {
    for (const place of await placesFor(client, session, { ...visit, isUnfinished }, here)) {
      const key = `${place.repository.root}\n${place.branch?.name}`;
      last =
        surveys.get(key) ?? (await survey(client, history, place, place.branch ? { ...choices, turns: [] } : choices));
      if (last.standing === "current") return last;
      surveys.set(key, last);
    }
  }
  return last;
}

function lastRun({ home, runs }: WorkHistory, here: Repository): Visit | undefined {
  for (const run of runs.toReversed()) {
    const conversationId = run.source?.conversation_id;
    // The same path on another machine is another tree, so only a conversation that is known here counts.
    const conversation = conversationId && readConversation(home, { agent: run.agent, conversationId });
    if (!conversation) continue;
    const cwd = realPath(run.cwd ?? conversation.cwd);
    const root = run.work_tree ?? findRepository(cwd)?.root ?? cwd;
    const repository = treeAt(root);
    if (repository ? repository.commonDir !== here.commonDir : run.git_branch === null) continue;
    return {
      repository,
      folder: path.relative(root, cwd),
      git_branch: run.git_branch ?? undefined,
      position: run.position,
    };
  }
  return undefined;
}

/** An agent that failed at once leaves no conversation and no work, and only its run says where the task began. */
function lastBareRun({ user, latest, runs }: WorkHistory, here: Repository): Visit | undefined {
  const run = runs.at(-1);
  if (latest || run?.user !== user || run.source || !run.work_tree || !run.cwd) return undefined;
  const repository = treeAt(run.work_tree);
  if (repository?.commonDir !== here.commonDir) return undefined;
  const folder = path.relative(repository.root, run.cwd);
  return { repository, folder, git_branch: run.git_branch ?? undefined, position: run.position };
}

/** Work that the first release recorded names no tree, and is taken to be from that of the user's last run. */
function lastHolding(history: WorkHistory, here: Repository, treeOfRun: Repository | null): Visit | undefined {
  for (const { work, root, workTreeId: id, git_branch, position } of holdings(history)) {
    if (work.stale) continue;
    const repository = root === undefined ? treeOfRun : treeAt(root);
    const visit = { repository, folder: work.folder ?? "", git_branch, position };
    const isOwn = work.author === history.user;
    if (root === undefined ? isOwn && repository : repository === null && isOwn) return visit;
    if (repository?.commonDir === here.commonDir && id === workTreeId(history.home, repository)) return visit;
  }
  return undefined;
}

function treeAt(root: string): Repository | null {
  const repository = existsSync(root) ? findRepository(root) : null;
  return repository?.root === realPath(root) ? repository : null;
}

/** Where the work of a visit may be by now, the likeliest first. */
async function placesFor(
  client: Client,
  session: SessionView,
  visit: Visit & { isUnfinished: boolean },
  here: Repository,
): Promise<Place[]> {
  const { folder, git_branch: name } = visit;
  const repository = visit.repository ?? here;
  const checkedOut = { repository, folder };
  const isInRebase = repository.branch === null && operationUnderWay(repository) !== undefined;
  if (visit.repository && (!name || name === repository.branch || isInRebase)) return [checkedOut];
  if (!name) return [];

  const git = new Git(repository.root);
  const tip = await tipOf(git, name);
  if (tip === null) return visit.repository ? [checkedOut] : [];
  const holder = await treeOnBranch(git, name);
  const moved = holder?.exists ? treeAt(holder.root) : null;
  const own = moved ? { repository: moved, folder } : { ...checkedOut, branch: { name, tip } };
  if (!visit.isUnfinished || !(await isTrunk(git, name))) return [own];
  // Unpushed work that began on the trunk is commonly given a branch of its own afterwards, by hand.
  const isOutgrown =
    (await git.text(["rev-list", "-1", tip, "--not", "--remotes", repository.head ?? tip, "--"])) === "";
  const mayHaveMoved = visit.repository && isOutgrown && !(await isAnothersBranch(client, session, repository.branch));
  return mayHaveMoved ? [checkedOut, own] : [own];
}

async function isAnothersBranch(
  client: Client,
  { session_id, project }: SessionView,
  name: string | null,
): Promise<boolean> {
  const { sessions } = await client.listSessions({ project, status: "active" });
  return name !== null && sessions.some((other) => other.session_id !== session_id && other.git_branch === name);
}

/** The task's folder in a work tree, if it is there. The name may come from someone else. */
export function folderIn(root: string, folder: string): string {
  const target = realPath(path.join(root, folder));
  return target.startsWith(root + path.sep) && statSync(target, { throwIfNoEntry: false })?.isDirectory()
    ? target
    : root;
}
