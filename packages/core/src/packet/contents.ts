import { nameOf } from "../checkpoint/attachments.ts";
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Item } from "../checkpoint/item.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import { notesFor } from "../notes/choose.ts";
import { oneLine } from "../text/cut.ts";
import type { ItemView } from "../wire/checkpoint-view.ts";
import { assertionsOf, decisionsOf, viewOfItem } from "./assertions.ts";
import { type Contents, entriesOf } from "./entries.ts";
import { filesInHand, filesOf } from "./files.ts";
import { mergesOf } from "./merges.ts";
import { nextActionsOf, planStepInHand } from "./next-actions.ts";
import { noticesOf } from "./notices.ts";
import { recentOf } from "./recent.ts";
import { requestsOf } from "./requests.ts";
import { earlierRunsOf, lastRunOf } from "./run-lines.ts";
import type { Situation } from "./situation.ts";
import { laterTaskAt, taskStart } from "./standing.ts";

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
  const quotes = (quote: Quote | null | undefined): Quote[] => (quote ? [quoteOf(quote)] : []);
  const isFresh =
    checkpoint.task.requests.filter(({ place }) => place > (compaction?.place ?? 0)).length <= FRESH_FOR_REQUESTS;
  return {
    decisions: decisionsOf(checkpoint, view),
    ...mergesOf(checkpoint, view),
    approved_plan: approved
      ? [{ item: quoteOf(approved), place: 0, group: approved.place > taskStart(checkpoint) ? "main" : "minor" }]
      : [],
    agent_summary:
      compaction && isNew(compaction)
        ? [{ item: quoteOf(compaction), place: 0, group: isFresh ? "main" : "minor" }]
        : [],
    ...entriesOf({
      ...assertionsOf(checkpoint, view, saidAsNext),
      ...nextActionsOf(checkpoint, status, view, audience.partsStandAlone),
      ...filesOf(checkpoint, since),
      title: !audience.partsStandAlone && opensFirstRequest(title, checkpoint) ? [] : [title],
      status: [status],
      project_notes: notesFor(situation.notes ?? [], filesInHand(checkpoint)),
      last_run: lastRunOf(checkpoint, situation.now),
      notices: noticesOf(checkpoint.work, situation),
      handoff: handoff
        ? [
            {
              ...view({ ...handoff, outdatedAt: laterTaskAt(checkpoint, handoff) }),
              from: handoff.from,
              to: handoff.to ?? undefined,
            },
          ]
        : [],
      opening: quotes(checkpoint.opening),
      summary: quotes(notes.summary),
      latest_reply:
        audience.withRecent || reply?.position === requests.in_reply_to[0]?.item.position ? [] : quotes(reply),
      commits: git.commits.filter(isNew).map(quoteOf).reverse(),
      lessons: checkpoint.checks.lessons.filter(isNew).map(quoteOf).reverse(),
      pull_requests: git.pullRequests.map(quoteOf).reverse(),
      artifacts: checkpoint.artifacts.map(({ id, kind, path }) => ({ artifact_id: id, kind, path })).reverse(),
    }),
    ...requests,
    earlier_runs: earlierRunsOf(checkpoint).filter(({ item }) => isNew(item)),
    recent: audience.withRecent
      ? recentOf(checkpoint, requests, audience.partsStandAlone).filter(({ item }) => isNew(item))
      : [],
  };
}

/** An imported session is often titled with the start of its first request. */
function opensFirstRequest(title: string, { task }: Checkpoint): boolean {
  const opening = task.requests[0]?.text.slice(0, 2 * title.length) ?? "";
  return oneLine(opening).startsWith(title.replace(/…$/, ""));
}
