import type { SessionStatus } from "../events/fields.ts";
import type { CheckpointView, RecentStep } from "../wire/checkpoint-view.ts";

type Whole = Required<CheckpointView> & { next_actions: string[]; recent: RecentStep[] };
type ItemOf<T> = T extends (infer Item)[] ? Item : T;

/** Each part of a packet, and the type of one item of it. */
export type Items = { [P in keyof Whole]: NonNullable<ItemOf<Whole[P]>> };
export type Part = keyof Items;

export interface Entry<P extends Part = Part> {
  item: Items[P];
  /** Where it is read among entries from the same position. */
  place?: number;
}

/** All that a packet could say, each part with its most needed entry first. */
export type Contents = { [P in Part]: Entry<P>[] };

/** What a packet says, each part in the order in which it is read. */
export type Selection = { [P in Part]?: Items[P][] };

/** What a packet needs to know that is not in the branch's checkpoint. */
export interface Situation {
  sessionId: string;
  branchId: string;
  title: string;
  status: SessionStatus;
  /** The present time, from which ages are counted. */
  now: string;
  lease: { user: string; agent: string; expires_at: string } | null;
  /** Side branches that took records which came too late for this one. */
  lateBranches: string[];
  /** The reader's git HEAD. */
  headCommit?: string | undefined;
  /** The latest recorded work is in the reader's tree. */
  workInTree?: boolean | undefined;
  notice?: string | undefined;
  /** The reader has seen the history up to this position. */
  since?: number | undefined;
}

/** How a format prints a packet, and so what each item costs. */
export interface Layout {
  /** Scripts read one field at a time, so a field must not leave out what another one says. */
  partsStandAlone: boolean;
  print(selection: Selection, cursor: string): string;
  printItem<P extends Part>(part: P, item: Items[P]): string;
  /** The headings and labels that an item needs. Items that need the same words share them. */
  framesOf<P extends Part>(part: P, item: Items[P]): string[];
}
