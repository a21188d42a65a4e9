import { type Commit, listCommits } from "./commits.ts";
import type { Git } from "./git.ts";
import { listObjects } from "./objects.ts";
import { totalSize } from "./size-limit.ts";

/** A history that no remote has is listed again with every turn, so it travels only while it is small. */
const MAX_WHOLE_HISTORY = { commits: 500, bytes: 8 * 1024 * 1024 };

export interface Unpushed {
  commits: Commit[];
  /** The pushed commits that these build on, newest first. A merge makes it more than one. */
  bases: string[];
}

export async function findUnpushed(git: Git, head: string | null): Promise<Unpushed> {
  if (head === null) return { commits: [], bases: [] };
  const commits = await listCommits(git, [head, "--not", await remoteRefs(git)]);
  if (commits.length === 0) return { commits, bases: [head] };

  const unpushed = new Set(commits.map(({ id }) => id));
  const pushed = commits.flatMap(({ parents }) => parents).filter((parent) => !unpushed.has(parent));
  if (pushed.length > 0) return { commits, bases: await git.lines(["merge-base", "--independent", ...pushed]) };
  return (await isSmallHistory(git, head, commits)) ? { commits, bases: [] } : { commits: [], bases: [head] };
}

/** A colleague's clone shares `origin`, but perhaps not this user's other remotes. */
async function remoteRefs(git: Git): Promise<string> {
  const someRef = await git.text(["for-each-ref", "--count=1", "refs/remotes/origin"]);
  return someRef === "" ? "--remotes" : "--remotes=origin";
}

async function isSmallHistory(git: Git, head: string, commits: Commit[]): Promise<boolean> {
  if (commits.length > MAX_WHOLE_HISTORY.commits) return false;
  return totalSize(await listObjects(git, [head], [])) <= MAX_WHOLE_HISTORY.bytes;
}
