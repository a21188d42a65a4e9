import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Item } from "../checkpoint/item.ts";
import { type Quote, quoteOf } from "../checkpoint/quote.ts";
import { instructs, leadUpOf, openerOf, type Request, standingRequest } from "../checkpoint/task.ts";
import { QUESTION } from "../checkpoint/wording.ts";
import type { ItemView } from "../wire/checkpoint-view.ts";
import type { Contents, PacketEntry, Group } from "./entries.ts";
import type { Items, Part } from "./items.ts";
import { laterTaskAt } from "./standing.ts";

export type Requests = Pick<Contents, "goal" | "former_goal" | "latest_request" | "in_reply_to" | "earlier_requests">;

/** A goal this short is said again, where it is the latest request too. */
const REPEATED_CHARS = 80;

/** The user's requests, each under one part. Of the earlier ones, those up to `since` are left out. */
export function requestsOf(
  checkpoint: Checkpoint,
  since: number,
  view: (item: Item) => ItemView,
  partsStandAlone: boolean,
): Requests {
  const { task, notes, checks } = checkpoint;
  const said = (request: Request): Quote => markWithdrawn(checkpoint, request);
  const opener = openerOf(task);
  const goal: Items["goal"] | undefined = notes.goal
    ? view({ ...notes.goal, outdatedAt: laterTaskAt(checkpoint, notes.goal) })
    : opener && { ...said(opener), source: "guessed" };
  const isGoal = ({ position }: Quote): boolean => position === goal?.position;
  const first = task.requests.find((request) => request.position === task.first && !isGoal(request));
  const latest = task.requests.slice(-1).find((request) => request.position !== task.first || !isGoal(request));
  const former = first === latest ? undefined : first;

  const standing = standingRequest(task);
  const leadUp = notes.goal ? undefined : leadUpOf(task);
  // What the user said on refusing a call tells whether it was a ban or only a question.
  const explains = (request: Request): boolean =>
    request === leadUp || checks.refused.some(({ position }) => position + 1 === request.position);
  const rankOf = (request: Request): number =>
    request === standing ? 0 : instructs(request) || explains(request) ? 1 : 2;
  const others = task.requests.filter((request) => !isGoal(request) && request !== former && request !== latest);
  const earlier = others
    .filter(
      (request) =>
        request === standing || ((request.weight !== "brief" || request.declines !== null) && request.position > since),
    )
    .filter(({ text }, index, all) => !all.slice(index + 1).some((later) => later.text === text))
    .reverse()
    .sort((one, other) => rankOf(one) - rankOf(other))
    .map((request): PacketEntry<"earlier_requests"> => ({
      item: withQuestion(said(request), request),
      place: request.place,
      group: explains(request) ? "binding" : groupOf(request, opener),
    }));

  const one = <P extends Part>(item: Items[P] | null | undefined): PacketEntry<P>[] =>
    item ? [{ item, place: 0 }] : [];
  const repeated = (quote: Quote): Quote =>
    partsStandAlone || quote.text.length <= REPEATED_CHARS ? quote : { ...quote, text: "(the goal, above)" };
  return {
    goal: one<"goal">(goal),
    former_goal: one<"former_goal">(former && said(former)),
    latest_request: one<"latest_request">(latest && (isGoal(latest) ? repeated(said(latest)) : said(latest))),
    in_reply_to: one<"in_reply_to">(latest?.answers && quoteOf(latest.answers)),
    earlier_requests: earlier,
  };
}

function withQuestion(quote: Quote, { declines }: Request): Quote {
  return declines === null ? quote : { ...quote, text: `(asked "${declines}") ${quote.text}` };
}

/** An instruction, or what was said within the task in hand, matters most, and a question from an earlier one least. */
function groupOf(request: Request, opener: Request | undefined): Group {
  if (request.place >= (opener?.place ?? 0) || instructs(request)) return "binding";
  return QUESTION.test(request.text) && !request.opened ? "minor" : "main";
}

/** A rule that has ended must not come back with a quote of its message. Where that is a guess, the words stay. */
export function markWithdrawn({ withdrawn, task }: Checkpoint, { position, text }: Quote): Quote {
  let marked = text;
  for (const rule of withdrawn.filter((each) => each.position === position)) {
    const wordsStay = rule.source === "guessed" || (position === task.opener && rule.text === text);
    marked = marked.replace(rule.text, () => `[rule withdrawn at #${rule.at}${wordsStay ? `: ${rule.text}` : ""}]`);
  }
  return { position, text: marked };
}
