// What a merge brings from the branch that it names.
import { nameOf } from "../checkpoint/attachments.ts";
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Decision } from "../checkpoint/decisions.ts";
import { type Finding, type Merge, mergedId } from "../checkpoint/merges.ts";
import type { BranchSide } from "../wire/branch-comparison.ts";
import { sinceFork } from "./since-fork.ts";

export interface MergedBranch {
  sessionId: string;
  name: string;
  /** As it was when it was merged. */
  checkpoint: Checkpoint;
  /** The last position that it shares with the reader's branch. */
  shared: number;
}

const MAX_GUESSED_DECISIONS = 4;
const MAX_LESSONS = 3;
const MAX_FILES = 10;

/** A checkpoint as its readers get it: with the decisions and findings of a branch that was merged into it. */
export function withMergedBranch(checkpoint: Checkpoint, merge: Merge, from: MergedBranch): Checkpoint {
  const name = nameOf(from.name);
  const side = sinceFork({ branch_id: merge.from.branchId, name }, from.checkpoint, from.shared);
  const brought = { name, findings: findingsOf(side, from) };
  const decisions = decisionsOf(merge, name, from).filter(
    ({ text }) => !checkpoint.decisions.some((own) => own.text === text),
  );
  return {
    ...checkpoint,
    decisions: [...checkpoint.decisions, ...decisions].toSorted((one, other) => one.position - other.position),
    merges: checkpoint.merges.map((each) => (each.id === merge.id ? { ...each, brought } : each)),
  };
}

/** They stand at the merge's position, since the other branch's positions mean other events here. */
function decisionsOf(merge: Merge, name: string, { checkpoint, shared }: MergedBranch): Decision[] {
  const own = checkpoint.decisions.filter(({ position, outdatedAt }) => position > shared && outdatedAt === null);
  const spare = own.filter(({ source }) => source === "guessed").slice(0, -MAX_GUESSED_DECISIONS);
  return own.flatMap((decision) => {
    const id = mergedId(merge, decision.id);
    if (id === null || spare.includes(decision)) return [];
    return { ...decision, id, position: merge.position, mergedFrom: decision.mergedFrom ?? name };
  });
}

/** The most telling first. */
function findingsOf(side: BranchSide, from: MergedBranch): Finding[] {
  const worded = (words: string, quotes: readonly ({ text: string } | null)[]): Finding[] =>
    quotes.flatMap((quote) => (quote?.text ? { text: `${words} ${quote.text}` } : []));
  const earlierMerges = from.checkpoint.merges.filter(({ position }) => position > from.shared);
  return [
    ...worded("the summary was:", [side.summary]),
    ...worded("the user asked:", side.requests.slice(0, 1)),
    ...side.failures.map(({ text, output }) => ({ text: `\`${text}\` failed`, output })),
    ...worded("the agent's last reply was:", [side.latest_reply]),
    ...workFinding(side, from),
    ...side.passed.map(({ text, output, edited_since }) => ({
      text: `\`${text}\` passed${edited_since ? ", before later edits" : ""}`,
      output,
    })),
    ...worded("the user's rule was:", side.rules),
    ...worded("a further branch was merged:", earlierMerges),
    ...worded("after a failure, the agent said:", side.lessons.slice(-MAX_LESSONS)),
  ];
}

function workFinding({ branch_id, files_changed, work_position }: BranchSide, from: MergedBranch): Finding[] {
  if (files_changed.length === 0) return [];
  const more = files_changed.length > MAX_FILES ? ` and ${files_changed.length - MAX_FILES} more` : "";
  const changed = { text: `these files were changed: ${files_changed.slice(0, MAX_FILES).join(", ")}${more}` };
  if ((work_position ?? 0) <= from.shared) return [changed];
  const command = `agent-continuity work apply ${from.sessionId.slice(0, 13)} --branch ${branch_id.slice(0, 11)} --merge`;
  return [changed, { text: `if its files are wanted, run \`${command}\`` }];
}
