// The checkpoint under the headings of a packet.
import type { Items, Part } from "@agent-continuity/core/packet/items";
import { describePart, PART_NAMES } from "@agent-continuity/core/packet/parts";
import type { Output } from "@agent-continuity/core/wire/contract";

export type Shown = Pick<Output<"getCheckpoint">, "checkpoint" | "next_actions">;

export interface Section {
  heading: string;
  parts: Part[];
}

/** Someone who judges a handoff should see what fails without scrolling. */
const FIRST: Part[] = ["goal", "latest_request", "failures"];

export const SECTIONS: Section[] = [
  ...new Set([...FIRST, ...PART_NAMES].flatMap((part) => describePart(part).heading ?? [])),
].map((heading) => ({ heading, parts: PART_NAMES.filter((part) => describePart(part).heading === heading) }));

export function itemsOf<P extends Part>({ checkpoint, next_actions }: Shown, part: P): Items[P][] {
  // What was stated is among the next actions too, but only as an item has it an id to correct it by.
  const isStated = (action: string) =>
    checkpoint.noted_actions?.some(({ text, outdated_at }) => (outdated_at ? action.endsWith(text) : action === text));
  const files_changed = checkpoint.files_changed?.filter((path) => !checkpoint.files_deleted?.includes(path));
  const isGoal = checkpoint.latest_request?.position === checkpoint.goal?.position;
  const latest_request = isGoal ? undefined : checkpoint.latest_request;
  const all = {
    ...checkpoint,
    latest_request,
    files_changed,
    next_actions: next_actions.filter((action) => !isStated(action)),
  };
  return [Reflect.get(all, part) ?? []].flat() as Items[P][];
}
