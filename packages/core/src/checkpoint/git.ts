// Commits, pull requests and the git branch, as git and its hosts' tools report them.
import { cutText } from "../text/cut.ts";
import { nameOf } from "./attachments.ts";
import type { Parsed } from "./commands.ts";
import { pushBounded, type Quote } from "./quote.ts";

export interface Git {
  branch: string | null;
  commits: Quote[];
  pullRequests: Quote[];
}

const MAX_COMMITS = 12;
const MAX_PULL_REQUESTS = 6;
const SUBJECT_CHARS = 120;

const COMMITTED = /^\[(\S{1,200}|detached HEAD) (?:\(.{1,30}\) )?([0-9a-f]{7,40})\] (.+)$/gm;
const MESSAGE = / -\w*m ?["']?([^"]+?)["'…]*(?: -|"|$)/;
const SWITCHED = /^(?:Switched to (?:a new )?branch|Already on) '(.{1,200})'/gm;
const STATUS = /^On branch (\S{1,200})$/m;
const CREATES_BRANCH = / -[bBcC] ["']?([\w./-]+)["']?(?: (?!.*\b(?:checkout|switch)\b)|$)/;
const PULL_REQUEST = /https:\/\/[\w./-]{1,200}\/(?:pull|merge_requests)\/\d+/;
const OPENS_PULL_REQUEST = /\b(?:pr|mr) create\b|create_(?:pull|merge)_request|\/pulls (?:-X|--method) POST/;

/** Takes in a call's result, and says whether it made a commit or a pull request. */
export function foldGit(
  git: Git,
  { position, command, output, passed }: { position: number; command: string; output: string; passed: boolean },
  invocations: readonly Parsed[],
): boolean {
  const ran = (action: RegExp): Parsed | undefined => invocations.findLast((each) => action.test(each.action));
  const switching = ran(/^git (?:checkout|switch)$/);
  const created = passed ? CREATES_BRANCH.exec(switching?.text ?? "")?.[1] : undefined;
  const switched = switching && ([...output.matchAll(SWITCHED)].at(-1)?.[1] ?? created);
  // After a `cd` or with `-C`, it may tell of another repository.
  const looked = ran(/^git status$/) && !/\bcd | -C /.test(command) ? STATUS.exec(output)?.[1] : undefined;
  const branch = switched ?? looked;
  if (branch) git.branch = nameOf(branch);

  const commit = ran(/^git commit$/);
  const reports = commit ? [...output.matchAll(COMMITTED)] : [];
  const made = reports.map(([, , hash, subject]) => `${hash} ${subject}`);
  // A quiet commit prints nothing.
  if (commit && passed && output === "") made.push(MESSAGE.exec(commit.text)?.[1] ?? commit.text);
  if (made.length > 0 && commit?.text.includes("--amend")) git.commits.pop();
  for (const text of made) pushBounded(git.commits, { position, text: cutText(text, SUBJECT_CHARS) }, MAX_COMMITS);
  git.branch = reports.at(-1)?.[1] ?? git.branch;

  const url = OPENS_PULL_REQUEST.test(command) ? PULL_REQUEST.exec(output)?.[0] : undefined;
  if (url && !git.pullRequests.some(({ text }) => text === url)) {
    pushBounded(git.pullRequests, { position, text: url }, MAX_PULL_REQUESTS);
  }
  return made.length > 0 || url !== undefined;
}
