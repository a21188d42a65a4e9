// Of a project's tasks, those that someone who types a command in this folder is likely to mean.
import { isWithin } from "@agent-continuity/agents/settings/within";
import { type Candidate, JUST_NOW_MS, timeOf } from "@agent-continuity/client/choose-session";
import { findRepository } from "@agent-continuity/workspace/repository";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";

export interface PlacedTask extends Candidate {
  /** Where it was last worked on. Unknown for one that has not been on this machine. */
  folder?: string | undefined;
  gitBranch?: string | undefined;
  headless?: boolean | undefined;
  /** One question, which was answered and changed nothing. */
  isChat?: boolean | undefined;
}

/**
 * Leaves out the tasks of other folders if this has its own, one-shots that ran beside a person's conversation, and
 * chats if there is a task.
 */
export function tasksNear<T extends PlacedTask>(tasks: T[], cwd: string): T[] {
  const here = realPath(cwd);
  const tree = findWorkTree(here);
  const isTop = tree?.root === here && tree.gitDir === tree.commonDir;
  const isInLine = ({ folder }: T) =>
    folder === undefined ||
    (findWorkTree(folder)?.root === tree?.root &&
      (isWithin(here, realPath(folder)) || isWithin(realPath(folder), here)));
  const near = isTop || !tasks.some((task) => task.folder && isInLine(task)) ? tasks : tasks.filter(isInLine);
  const personalMs = Math.max(...near.filter(({ headless }) => !headless).map(timeOf));
  const meant = near.filter((task) => !task.headless || timeOf(task) - personalMs > JUST_NOW_MS);
  const real = meant.filter(({ isChat, handoff }) => !isChat || handoff);
  return real.length > 0 ? real : meant;
}

/** Counts what a task shares with this folder: the folder itself, its work tree, and the git branch. */
export function nearnessTo(cwd: string): (task: PlacedTask) => number {
  const here = realPath(cwd);
  const { root, branch } = findRepository(here) ?? {};
  return ({ folder, gitBranch = branch }) => {
    const there = realPath(folder ?? here);
    return [isWithin(here, there), findWorkTree(there)?.root === root, gitBranch === branch].filter(Boolean).length;
  };
}
