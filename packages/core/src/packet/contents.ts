import { nameOf } from "../checkpoint/attachments.ts";
import { byAuthority } from "../checkpoint/decisions.ts";
import type { Checkpoint } from "../checkpoint/fold.ts";
import type { Item } from "../checkpoint/item.ts";
import { isOpen, type PlanStep } from "../checkpoint/plan.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import { byImportance } from "../checkpoint/rules.ts";
import { oneLine } from "../text/cut.ts";
import type { ItemView } from "../wire/checkpoint-view.ts";
import { filesOf } from "./files.ts";
import { nextActionsOf, planStepInHand } from "./next-actions.ts";
import { noticesOf } from "./notices.ts";
import type { Items, Part } from "./parts.ts";
import { recentOf } from "./recent.ts";
import { requestsOf } from "./requests.ts";
import { earlierRunsOf, lastRunOf } from "./run-lines.ts";
import type { Situation } from "./situation.ts";
import { editedSince, isCurrentFailure, isCurrentPlan, isCurrentRule, taskStart } from "./standing.ts";

/** Kinds of entry within a part, which get their room at different times. */
export type Group = "talk" | "narration" | "last_action" | "action" | "lookup" | "instruction";

export interface Entry<P extends Part = Part> {
  item: Items[P];
  /** Where it is read, in a part that keeps the order of events. */
  place: number;
  group?: Group;
  /** A shorter form, for as long as older entries are waiting for room. */
  gist?: Items[P] | undefined;
  /** Tokens that it may take even where its neighbours get fewer. */
  deserves?: number | undefined;
}

/** All that a packet could say, each part with its most needed entry first. */
export type Contents = { [P in Part]: Entry<P>[] };

export interface Audience {
  /** False where what one part says is left out of the others. */
  partsStandAlone: boolean;
  withRecent: boolean;
  withBranches: boolean;
}

/** For so long, an agent's summary of its context is about the work in hand. */
const FRESH_FOR_REQUESTS = 2;

export function contentsOf(checkpoint: Checkpoint, situation: Situation, audience: Audience): Contents {
  const { notes, handoff, compaction, approved, git } = checkpoint;
  const { since = 0, status, branchId } = situation;
  const isNew = ({ position }: Quote): boolean => position > since;
  const view = (item: Item): ItemView => viewOfItem(item, audience.withBranches ? branchId : item.branchId);
  const requests = requestsOf(checkpoint, since, view, audience.partsStandAlone);
  const saidAsNext = audience.partsStandAlone || status === "completed" ? undefined : planStepInHand(checkpoint);
  const title = nameOf(situation.title);
  const reply = checkpoint.steps.findLast(({ role }) => role === "assistant");
  const quotes = (...some: (Quote | null | undefined)[]): Quote[] =>
    some.flatMap((each) => (each ? quoteOf(each) : []));
  const isFresh =
    checkpoint.task.requests.filter(({ place }) => place > (compaction?.place ?? 0)).length <= FRESH_FOR_REQUESTS;
  const decisions = byAuthority(checkpoint.decisions).map((each): Entry<"decisions"> => {
    const by = each.source === "stated" ? "note" : each.by === "user" ? "user" : "assistant";
    return {
      item: { ...view(each), by },
      place: placeOf(view(each)),
      group: each.source === "guessed" ? "talk" : "instruction",
    };
  });
  return {
    decisions,
    approved_plan: approved
      ? [{ item: quoteOf(approved), place: 0, group: approved.place > taskStart(checkpoint) ? "talk" : "narration" }]
      : [],
    agent_summary:
      compaction && isNew(compaction)
        ? [{ item: quoteOf(compaction), place: 0, group: isFresh ? "talk" : "narration" }]
        : [],
    ...entriesOf({
      ...assertionsOf(checkpoint, view, saidAsNext),
      ...nextActionsOf(checkpoint, status, view, audience.partsStandAlone),
      ...filesOf(checkpoint, since),
      title: !audience.partsStandAlone && opensFirstRequest(title, checkpoint) ? [] : [title],
      status: [status],
      last_run: lastRunOf(checkpoint, situation.now),
      notices: noticesOf(checkpoint.work, situation),
      handoff: handoff ? [{ ...quoteOf(handoff), from: handoff.from, to: handoff.to ?? undefined }] : [],
      opening: quotes(checkpoint.opening),
      summary: quotes(notes.summary),
      latest_reply:
        audience.withRecent || reply?.position === requests.in_reply_to[0]?.item.position ? [] : quotes(reply),
      commits: quotes(...git.commits)
        .filter(isNew)
        .reverse(),
      lessons: quotes(...checkpoint.checks.lessons)
        .filter(isNew)
        .reverse(),
      pull_requests: quotes(...git.pullRequests).reverse(),
      artifacts: checkpoint.artifacts.map(({ id, kind, path }) => ({ artifact_id: id, kind, path })).reverse(),
      earlier_runs: earlierRunsOf(checkpoint).filter(isNew),
    }),
    ...requests,
    recent: audience.withRecent
      ? recentOf(checkpoint, requests, audience.partsStandAlone).filter(({ item }) => isNew(item))
      : [],
  };
}

export type Lists<P extends Part> = { [K in P]: Items[K][] };

function entriesOf<P extends Part>(lists: Lists<P>): Pick<Contents, P> {
  const entryOf = (item: Items[Part]): Entry => ({ item, place: placeOf(item) });
  const entries = Object.entries<Items[Part][]>(lists).map(([part, items]) => [part, items.map(entryOf)]);
  return Object.fromEntries(entries);
}

/** Items from one event keep the order of their ids. */
function placeOf(item: Items[Part]): number {
  if (typeof item !== "object" || !("position" in item)) return 0;
  const index = "id" in item ? Number(item.id?.split(".")[1] ?? 0) : 0;
  return item.position + index / (index + 1);
}

function assertionsOf(checkpoint: Checkpoint, view: (item: Item) => ItemView, saidAsNext: PlanStep | undefined) {
  const { plan, checks } = checkpoint;
  const rules = byImportance(checkpoint.rules);
  const failures = checks.failures.toReversed();
  const stepOf = (step: PlanStep): Items["plan"] => ({
    ...view(step),
    status: step.status === "in_progress" ? "in_progress" : "pending",
  });
  const open = plan.steps.filter((step) => isOpen(step) && step !== saidAsNext).map(stepOf);
  const resultOf = (result: Quote & { output: string }) => ({
    output: result.output || undefined,
    edited_since: editedSince(checkpoint, result) || undefined,
  });
  return {
    rules: rules.filter((rule) => isCurrentRule(checkpoint, rule)).map(view),
    earlier_rules: rules.filter((rule) => !isCurrentRule(checkpoint, rule)).map(view),
    refused: checks.refused.toReversed().map(view),
    plan: isCurrentPlan(checkpoint) ? open : [],
    earlier_plan: isCurrentPlan(checkpoint) ? [] : open,
    done: plan.steps
      .filter(({ status }) => status === "completed")
      .map(view)
      .reverse(),
    failures: failures
      .filter((failure) => isCurrentFailure(checkpoint, failure))
      .map((failure) => ({ ...view(failure), exit_code: failure.exitCode ?? undefined, ...resultOf(failure) })),
    earlier_failures: failures
      .filter((failure) => !isCurrentFailure(checkpoint, failure))
      .map((each) => view({ ...each, outdatedAt: null })),
    dead_end: checks.deadEnd ? [{ ...quoteOf(checks.deadEnd), output: checks.deadEnd.output || undefined }] : [],
    also_passed: checks.alsoPassed
      .filter((check) => !editedSince(checkpoint, check))
      .map(quoteOf)
      .reverse(),
    last_passed: checks.passed ? [{ ...quoteOf(checks.passed), ...resultOf(checks.passed) }] : [],
  };
}

function viewOfItem({ id, position, text, source, by, outdatedAt, branchId }: Item, readersBranch: string): ItemView {
  return {
    id,
    position,
    text,
    source,
    ...(source === "stated" && by === "agent" && { stated_by: by }),
    ...(outdatedAt !== null && { outdated_at: outdatedAt }),
    ...(branchId !== readersBranch && { branch_id: branchId }),
  };
}

/** An imported session is often titled with the start of its first request. */
function opensFirstRequest(title: string, { task }: Checkpoint): boolean {
  const opening = task.requests[0]?.text.slice(0, 2 * title.length) ?? "";
  return oneLine(opening).startsWith(title.replace(/…$/, ""));
}
