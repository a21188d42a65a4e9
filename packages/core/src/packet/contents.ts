import { nameOf } from "../checkpoint/attachments.ts";
import { byAuthority } from "../checkpoint/decisions.ts";
import type { Checkpoint } from "../checkpoint/fold.ts";
import { isOpen, type PlanStep } from "../checkpoint/plan.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import { byImportance } from "../checkpoint/rules.ts";
import { oneLine } from "../text/cut.ts";
import { type Asked, askedOf } from "./asked.ts";
import { checksOf } from "./checks.ts";
import { excerptsOf } from "./excerpts.ts";
import { currentPlanStep, nextActionsOf } from "./next-actions.ts";
import { noticesOf } from "./notices.ts";
import type { Contents, Items, Part, Situation } from "./parts.ts";
import { recentOf } from "./recent.ts";
import { earlierRunsOf, lastRunOf } from "./run-lines.ts";

/** Past these, a file was only glimpsed in some listing. */
const MAX_FILES_IN_USE = 10;
/** Where parts stand alone, a message this short is repeated and not pointed to. */
const WORTH_REPEATING_CHARS = 200;

/** All that a packet could say. Unless its parts must stand alone, what one says is left out of the others. */
export function contentsOf(checkpoint: Checkpoint, situation: Situation, partsStandAlone: boolean): Contents {
  const { rules, decisions, plan, files, notes, handoff, compaction } = checkpoint;
  const { since = 0, status } = situation;
  const isNew = ({ position }: { position: number }): boolean => position > since;
  const asked = askedOf(checkpoint, since);
  const title = nameOf(situation.title);
  const nextStep = partsStandAlone || status === "completed" ? undefined : currentPlanStep(checkpoint);
  const items: { [P in Exclude<Part, "code" | "rules" | "decisions">]: Items[P][] } = {
    ...asked,
    ...checksOf(checkpoint),
    title: !partsStandAlone && opensFirstRequest(title, checkpoint) ? [] : [title],
    status: [status],
    last_run: lastRunOf(checkpoint, situation.now),
    notices: noticesOf(checkpoint.work, situation),
    next_actions: nextActionsOf(checkpoint, status),
    handoff: handoff
      ? [{ ...quoteOf(handoff), from: handoff.from, ...(handoff.to !== null && { to: handoff.to }) }]
      : [],
    summary: notes.summary ? [quoteOf(notes.summary)] : [],
    agent_summary: compaction && isNew(compaction) ? [quoteOf(compaction)] : [],
    plan: plan.filter((step) => isOpen(step) && step !== nextStep).map(openItemOf),
    done: plan
      .filter((step) => step.status === "completed")
      .map(quoteOf)
      .reverse(),

    files_changed: files.changed
      .filter(isNew)
      .map(({ path }) => path)
      .reverse(),
    files_in_use: files.used.slice(0, MAX_FILES_IN_USE).map(([path]) => path),
    artifacts: checkpoint.artifacts.map(({ id, kind, path }) => ({ artifact_id: id, kind, path })).reverse(),
    earlier_runs: earlierRunsOf(checkpoint).filter(isNew),
    omitted: [],
    recent: recentOf(checkpoint, pointersTo(asked, partsStandAlone ? WORTH_REPEATING_CHARS : 0)).filter(isNew),
  };
  const entries = Object.entries(items).map(([part, list]) => [part, list.map((item) => ({ item }))]);
  return {
    ...Object.fromEntries(entries),
    rules: byImportance(rules).map((rule) => ({ item: quoteOf(rule), place: rules.indexOf(rule) })),
    decisions: byAuthority(decisions).map((each) => ({
      item: { ...quoteOf(each), by: each.by },
      place: decisions.indexOf(each),
    })),
    code: excerptsOf(checkpoint.code).filter(({ item }) => isNew(item)),
  };
}

function openItemOf(step: PlanStep): Items["plan"] {
  return { ...quoteOf(step), status: step.status === "in_progress" ? "in_progress" : "pending" };
}

/** An imported session is often titled with the start of its first request. */
function opensFirstRequest(title: string, { requests }: Checkpoint): boolean {
  const opening = requests.list[0]?.text.slice(0, 2 * title.length) ?? "";
  return oneLine(opening).startsWith(title.replace(/…$/, ""));
}

/** What recent activity says in place of a message that is quoted already and has more than `chars`. */
function pointersTo({ goal, in_reply_to, latest_request }: Asked, chars: number): Map<number, string> {
  const point = (quotes: Quote[], name: string): [number, string][] =>
    quotes.filter(({ text }) => text.length > chars).map(({ position }) => [position, `(${name}, above)`]);
  return new Map([
    ...point(goal, "the goal"),
    ...point(in_reply_to, "what the latest request answers"),
    ...point(latest_request, "the latest request"),
  ]);
}
