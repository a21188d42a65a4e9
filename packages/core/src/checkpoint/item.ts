import type { LogEvent } from "../events/event.ts";
import type { Quote } from "./quote.ts";

/**
 * What is `stated` was said on purpose for the record, and ends only by its id. What is `observed` ends with a later
 * observation. What is `guessed` from wording gives way to anything.
 */
export type Source = "stated" | "observed" | "guessed";

/** Something that a checkpoint asserts, and that a person can end by its id. */
export interface Item extends Quote {
  id: string;
  branchId: string;
  source: Source;
  by: "user" | "agent";
  /** A later position which suggests that it no longer holds. */
  outdatedAt: number | null;
}

const ID_LETTERS = {
  goal: "g",
  handoff: "h",
  rule: "r",
  decision: "d",
  action: "n",
  merge: "m",
  plan: "p",
  failure: "f",
  refusal: "x",
};

export type ItemKind = keyof typeof ID_LETTERS;

/** `index` tells the items of one event apart. An id depends on its event alone, so every fold gives the same one. */
export function itemOf(
  kind: ItemKind,
  event: LogEvent,
  { text, source, by, index = 0 }: Pick<Item, "text" | "source" | "by"> & { index?: number },
): Item {
  const id = `${ID_LETTERS[kind]}${event.position}${index === 0 ? "" : `.${index}`}`;
  return { id, position: event.position, branchId: event.branch_id, text, source, by, outdatedAt: null };
}
