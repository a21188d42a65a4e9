import { ContinuityError } from "../errors.ts";
import { isHistory } from "../search/event-text.ts";
import type { CursorState } from "./cursor.ts";
import type { Expanding, Progress } from "./expanding.ts";
import { itemOf } from "./items.ts";
import { gapsAmong, neighbourOf } from "./relevance.ts";
import { mergeSpans, type TextSpan, spansHold, spansLeft, spansOf } from "./spans.ts";

const NEIGHBOUR_DISTANCES = [-1, 1, -2, 2, -3, 3, -4, 4];
/** Tool calls and outputs are abridged to this share of the budget, or to the least that still says something. */
const ABRIDGED_SHARE = 1 / 16;
const MIN_ABRIDGED_TOKENS = 60;
const READ_EVENTS = 64;

export function assertOnBranch(position: number, { head }: CursorState): void {
  if (position <= head) return;
  throw new ContinuityError("not_found", `There is no position ${position}: this history ends at ${head}.`, {
    hint: "A cursor sees the branch as it was. Give the session's id to see newer events.",
  });
}

/** Opens one event in full, or as far as the page allows, and gives what room is left to its neighbours. */
export async function fillAround(expanding: Expanding, position: number): Promise<Progress> {
  const { page, cursor, read } = expanding;
  if (spansHold(cursor.shown, position)) page.note(`#${position} was shown already.`);
  else {
    const [event] = await read([position]);
    const item = event && itemOf(event, cursor.excerpts[position]);
    if (item && !page.add(item)) {
      page.note(`Expand this cursor for the rest of #${position}.`);
      page.addStart(item);
      return { opened: position };
    }
  }
  const untouched = untouchedSpans(cursor);
  const reach = NEIGHBOUR_DISTANCES.flatMap((distance) => [distance * 2 - Math.sign(distance), distance * 2]);
  const near = await read(reach.map((distance) => position + distance).filter((each) => spansHold(untouched, each)));
  const gaps = gapsAmong(near);
  for (const distance of NEIGHBOUR_DISTANCES) {
    const event = near.find((each) => each.position === neighbourOf(position, distance, gaps));
    if (!event || !isHistory(event)) continue;
    const item = itemOf(event);
    if (event.type.startsWith("message.") && page.add(item)) continue;
    const limit = abridgedTokens(expanding);
    if (!(page.hasRoomFor(limit) ? page.addStart(item, limit) : page.add(item))) break;
  }
  return { opened: position };
}

/** Goes back from the latest event that was not yet shown. Messages are whole unless no page could hold them. */
export async function fillWithOlder(expanding: Expanding): Promise<Progress> {
  const { page, cursor, read } = expanding;
  const passed: number[] = [];
  const untouched = untouchedSpans(cursor);
  for (let before = cursor.head + 1; ;) {
    const events = await read(latestPositions(untouched, before));
    if (events.length === 0) return { passed };
    for (const event of events) {
      before = event.position;
      if (!isHistory(event)) {
        passed.push(event.position);
        continue;
      }
      const item = itemOf(event);
      const limit = event.type.startsWith("message.") ? Infinity : abridgedTokens(expanding);
      const mayCut = page.isEmpty || page.hasRoomFor(limit);
      if (!(mayCut ? page.addStart(item, limit) : page.add(item))) return { passed };
    }
  }
}

function abridgedTokens({ page }: Expanding): number {
  return Math.max(MIN_ABRIDGED_TOKENS, Math.floor(page.budgetTokens * ABRIDGED_SHARE));
}

/** The positions of which nothing was shown. */
function untouchedSpans({ head, shown, excerpts }: CursorState): TextSpan[] {
  return spansLeft([1, head + 1], mergeSpans([...shown, ...spansOf(Object.keys(excerpts).map(Number))]));
}

/** The next positions to read, going back. */
export function latestPositions(spans: TextSpan[], before: number): number[] {
  const positions: number[] = [];
  for (const [start, end] of spans.toReversed()) {
    for (let position = Math.min(end, before) - 1; position >= start; position -= 1) {
      if (positions.push(position) === READ_EVENTS) return positions;
    }
  }
  return positions;
}
