import { nameOf } from "../checkpoint/attachments.ts";
import { byAuthority } from "../checkpoint/decisions.ts";
import { type Failure, isLookup } from "../checkpoint/failures.ts";
import type { Checkpoint } from "../checkpoint/fold.ts";
import { isOpen } from "../checkpoint/plan.ts";
import type { Quote } from "../checkpoint/quote.ts";
import { type Request, standingRequest } from "../checkpoint/requests.ts";
import { byImportance } from "../checkpoint/rules.ts";
import { excerptsOf } from "./excerpts.ts";
import { currentPlanStep, nextActionsOf } from "./next-actions.ts";
import { noticesOf } from "./notices.ts";
import type { Contents, Items, Part, Situation } from "./parts.ts";
import { recentEntries } from "./recent.ts";
import { earlierRunsOf, lastRunOf } from "./run-lines.ts";

/** All that a packet could say. Unless its parts must stand alone, what one says is left out of the others. */
export function contentsOf(checkpoint: Checkpoint, situation: Situation, partsStandAlone: boolean): Contents {
  const { plan, files, notes, handoff } = checkpoint;
  const isNew = ({ position }: { position: number }): boolean => position > (situation.since ?? 0);
  const requests = requestsOf(checkpoint, isNew);
  const nextStep = partsStandAlone || situation.status === "completed" ? undefined : currentPlanStep(checkpoint);
  const pointers = partsStandAlone ? new Map<number, string>() : pointersTo(requests);
  return {
    ...requests,
    ...checksOf(checkpoint),
    title: entries([nameOf(situation.title)]),
    status: entries([situation.status]),
    last_run: entries([lastRunOf(checkpoint, situation.now)]),
    notices: entries(noticesOf(checkpoint.work, situation)),
    next_actions: entries(nextActionsOf(checkpoint, situation.status)),
    rules: entries(byImportance(checkpoint.rules).map(quoteOf)),
    handoff: entries([
      handoff && { ...quoteOf(handoff), from: handoff.from, ...(handoff.to !== null && { to: handoff.to }) },
    ]),
    summary: entries([notes.summary && quoteOf(notes.summary)]),
    agent_summary: entries(
      [checkpoint.compaction]
        .filter((quote) => quote !== null)
        .filter(isNew)
        .map(quoteOf),
    ),
    plan: entries(
      plan
        .filter((step) => isOpen(step) && step !== nextStep)
        .map((step) => ({
          ...quoteOf(step),
          status: step.status === "in_progress" ? step.status : ("pending" as const),
        })),
    ),
    done: entries(
      plan
        .filter(({ status }) => status === "completed")
        .map(quoteOf)
        .reverse(),
    ),
    decisions: entries(
      byAuthority(checkpoint.decisions).map((decision) => ({ ...quoteOf(decision), by: decision.by })),
    ),
    files_changed: entries(
      files.changed
        .filter(isNew)
        .map(({ path }) => path)
        .reverse(),
    ),
    files_in_use: entries(
      files.read
        .filter(isNew)
        .map(({ path }) => path)
        .reverse(),
    ),
    code: entries(excerptsOf(checkpoint).filter(isNew)),
    artifacts: entries(checkpoint.artifacts.map(({ id, kind, path }) => ({ artifact_id: id, kind, path })).reverse()),
    earlier_runs: entries(earlierRunsOf(checkpoint).filter(isNew)),
    recent: recentEntries(checkpoint, pointers).filter(({ item }) => isNew(item)),
  };
}

type RequestPart = "goal" | "former_goal" | "earlier_requests" | "in_reply_to" | "latest_request";

function requestsOf(
  { requests, rules }: Checkpoint,
  isNew: (request: Request) => boolean,
): Pick<Contents, RequestPart> {
  const { list, goal, goalChanged } = requests;
  const last = list.at(-1);
  const standing = standingRequest(requests);
  const former = goalChanged ? list[0] : undefined;
  const latest = last?.position === goal ? undefined : last;
  const isOnlyARule = ({ position, text }: Request): boolean =>
    rules.some((rule) => rule.position === position && rule.text === text);
  const earlier = list
    .filter((request) => request.position !== goal && request !== latest && request !== former && !request.nudge)
    .filter((request) => request === standing || (isNew(request) && !isOnlyARule(request)))
    .filter(({ position }) => !goalChanged || position > (goal ?? 0));
  const entryOf = (request: Request): { item: Quote; shows: number[] } => ({
    item: quoteOf(request),
    shows: request.whole ? [request.position] : [],
  });
  return {
    goal: list.filter(({ position }) => position === goal).map(entryOf),
    former_goal: former ? [entryOf(former)] : [],
    earlier_requests: earlier.reverse().map(entryOf),
    in_reply_to: entries([latest?.answers && quoteOf(latest.answers)]),
    latest_request: latest ? [entryOf(latest)] : [],
  };
}

function pointersTo({ goal, latest_request }: Pick<Contents, RequestPart>): Map<number, string> {
  return new Map([
    ...goal.map(({ item }) => [item.position, "(the goal, above)"] as const),
    ...latest_request.map(({ item }) => [item.position, "(the latest request, above)"] as const),
  ]);
}

function checksOf({ checks, files }: Checkpoint): Pick<Contents, "failures" | "failed_lookup" | "last_passed"> {
  const editedAt = files.changed.at(-1)?.position ?? 0;
  const editedSince = ({ position }: Quote): { edited_since?: true } =>
    editedAt > position ? { edited_since: true } : {};
  const outputOf = ({ output }: Failure): { output?: string } => (output === "" ? {} : { output });
  const failures = checks.failures.filter((failure) => !isLookup(failure)).reverse();
  return {
    failures: entries(
      failures.map((each) => ({
        ...quoteOf(each),
        ...(each.exitCode !== null && { exit_code: each.exitCode }),
        ...outputOf(each),
        ...editedSince(each),
      })),
    ),
    failed_lookup: entries(checks.failures.filter(isLookup).map((each) => ({ ...quoteOf(each), ...outputOf(each) }))),
    last_passed: entries([checks.passed && { ...quoteOf(checks.passed), ...editedSince(checks.passed) }]),
  };
}

/** Only these two fields, in this order, whatever order storage gave a checkpoint's keys. */
function quoteOf({ position, text }: Quote): Quote {
  return { position, text };
}

function entries<Item extends Items[Part]>(items: readonly (Item | null | undefined)[]): { item: Item }[] {
  return items.filter((item) => item !== null && item !== undefined).map((item) => ({ item }));
}
