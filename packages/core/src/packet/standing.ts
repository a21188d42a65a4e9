// What a packet may assert as still true. The rest it shows as earlier, for the reader to judge.
import { type Failure, isCheck } from "../checkpoint/checks.ts";
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Quote } from "../checkpoint/quote.ts";
import { isHandsOff, type Rule } from "../checkpoint/rules.ts";
import { openerOf } from "../checkpoint/task.ts";

export function isCurrentRule(checkpoint: Checkpoint, rule: Rule): boolean {
  return rule.lasting || rule.place >= taskStart(checkpoint);
}

/** "Don't change anything" is spent once the user has spoken again, and files were then changed. */
export function isSpentRule(checkpoint: Checkpoint, rule: Rule): boolean {
  return isHandsOff(rule) && editedSince(checkpoint, { ...rule, position: rule.outdatedAt ?? Infinity });
}

/** A plan is left behind by a new task, by a delivery, or by two further requests that did not move it. */
export function isCurrentPlan(checkpoint: Checkpoint): boolean {
  const { plan, task, git } = checkpoint;
  const requestsSince = task.requests.filter(({ place, weight }) => place > plan.movedAt && weight !== "aside").length;
  const delivered = [...git.commits, ...git.pullRequests].some(({ position }) => position > plan.movedAt);
  if (plan.movedAt < taskStart(checkpoint)) return false;
  return turnHasEnded(checkpoint) ? !delivered && requestsSince < 2 : !delivered || requestsSince === 0;
}

/** Not one that was worked round, nor one that edits have come after, and then a commit or a request and another pass. */
export function isCurrentFailure(checkpoint: Checkpoint, failure: Failure): boolean {
  const { git, checks, task } = checkpoint;
  const isLater = (quote: Quote | null | undefined): boolean => (quote?.position ?? 0) > failure.position;
  if (failure.outdatedAt !== null) return false;
  if (!isCheck(failure)) return !isLater(openerOf(task));
  const movedOn = isLater(git.commits.at(-1)) || (isLater(task.requests.at(-1)) && isLater(checks.passed));
  return !(movedOn && editedSince(checkpoint, failure));
}

/** Where another task opened, after the work that something was stated for had been delivered. */
export function laterTaskAt({ task, git }: Checkpoint, stated: Quote): number | null {
  const opener = openerOf(task);
  const isBetween = ({ position }: Quote): boolean => position > stated.position && position < (opener?.place ?? 0);
  return opener && [...git.commits, ...git.pullRequests].some(isBetween) ? opener.position : null;
}

export function editedSince({ files }: Checkpoint, { position }: Quote): boolean {
  return (files.changed.at(-1)?.position ?? 0) > position;
}

/** The agent spoke last, and was not cut off. */
export function turnHasEnded({ steps, runs }: Checkpoint): boolean {
  const last = steps.at(-1);
  const status = runs.list.findLast(({ position }) => position < (last?.position ?? 0))?.status;
  return (
    last?.role === "assistant" &&
    !last.partial &&
    !/[:：]$/.test(last.text) &&
    status !== "partial" &&
    status !== "failed"
  );
}

export function taskStart({ task, notes }: Checkpoint): number {
  return Math.min(openerOf(task)?.place ?? 0, notes.goal?.position ?? Infinity);
}
