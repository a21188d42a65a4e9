// The parts in which a packet asserts something, and does not only quote.
import { byAuthority } from "../checkpoint/decisions.ts";
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Item } from "../checkpoint/item.ts";
import { isOpen, type PlanStep } from "../checkpoint/plan.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import { byImportance } from "../checkpoint/rules.ts";
import type { ItemView } from "../wire/checkpoint-view.ts";
import { type PacketEntry, type Lists, placeOf } from "./entries.ts";
import type { Items } from "./items.ts";
import { editedSince, isCurrentFailure, isCurrentPlan, isCurrentRule, isSpentRule } from "./standing.ts";

type Asserted =
  | "rules"
  | "earlier_rules"
  | "refused"
  | "plan"
  | "earlier_plan"
  | "done"
  | "failures"
  | "earlier_failures"
  | "dead_end"
  | "also_passed"
  | "last_passed";

/** `saidAsNext` is a plan item that the next actions give already. */
export function assertionsOf(
  checkpoint: Checkpoint,
  view: (item: Item) => ItemView,
  saidAsNext: PlanStep | undefined,
): Lists<Asserted> {
  const { plan, checks } = checkpoint;
  const rules = byImportance(checkpoint.rules).filter((rule) => !isSpentRule(checkpoint, rule));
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

export function viewOfItem(
  { id, position, text, source, by, outdatedAt, branchId }: Item,
  readersBranch: string,
): ItemView {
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

export function decisionsOf(checkpoint: Checkpoint, view: (item: Item) => ItemView): PacketEntry<"decisions">[] {
  return byAuthority(checkpoint.decisions).map((each): PacketEntry<"decisions"> => {
    const { mergedFrom } = each;
    const by = each.source === "stated" ? "note" : each.by === "user" ? "user" : "assistant";
    return {
      item: { ...view(each), by, ...(mergedFrom !== undefined && { merged_from: mergedFrom }) },
      place: placeOf(view(each)),
      group: each.source === "guessed" && mergedFrom === undefined ? "main" : "binding",
    };
  });
}
