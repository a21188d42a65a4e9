import type { CheckpointView, RecentStep } from "../wire/checkpoint-view.ts";

export type Whole = Required<Omit<CheckpointView, "code">> & { next_actions: string[]; recent: RecentStep[] };
type ItemOf<T> = T extends (infer Item)[] ? Item : T;

/** The type of one item of each part. */
export type Items = { [P in keyof Whole]-?: NonNullable<ItemOf<Whole[P]>> };
export type Part = keyof Items;
