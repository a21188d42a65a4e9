// Where a conversation is at work. An agent may wander into another repository, but its task stays in its own.
import { existsSync } from "node:fs";
import type { Conversation as Heading } from "@agent-continuity/agents/transcript/format";
import { findWorkTree } from "@agent-continuity/home/work-tree";

export interface WorkPlace {
  cwd: string;
  workTree: string | undefined;
  gitBranch: string | undefined;
}

export function workPlaceAt(cwd: string, gitBranch?: string): WorkPlace {
  // A work tree that was removed must not pass for the one around it.
  return { cwd, workTree: existsSync(cwd) ? findWorkTree(cwd)?.root : undefined, gitBranch };
}

/** The same object, unless the conversation has gone to another git branch or another work tree of its clone. */
export function placeAfter(place: WorkPlace, { cwd = place.cwd, gitBranch }: Heading): WorkPlace {
  // Agents say HEAD for a detached one, as in the middle of a rebase.
  const branch = gitBranch === "HEAD" ? place.gitBranch : (gitBranch ?? place.gitBranch);
  if (cwd !== place.cwd && place.workTree !== undefined) {
    const [from, to] = [findWorkTree(place.cwd), existsSync(cwd) ? findWorkTree(cwd) : null];
    if (to?.commonDir !== from?.commonDir) return place;
    if (to?.root !== place.workTree) return workPlaceAt(cwd, branch);
  }
  return branch === place.gitBranch ? place : { ...place, gitBranch: branch };
}
