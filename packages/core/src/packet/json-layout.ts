import { printableJson } from "../text/terminal.ts";
import { printedJson } from "../tokens/budget.ts";
import { type CheckpointView, checkpointView } from "../wire/checkpoint-view.ts";
import type { ResumePacket } from "../wire/packets.ts";
import { JSON_MARK } from "./marker.ts";
import { describePart, PART_NAMES } from "./parts.ts";
import type { Layout, Selection } from "./selection.ts";
import type { Situation } from "./situation.ts";

/** The server sends a reply through its schema, which orders the fields. They are counted in that order too. */
export function viewOf(selection: Selection): CheckpointView {
  const fields = PART_NAMES.flatMap((part) => {
    const items = selection[part];
    return items ? [[part, describePart(part).list ? items : items[0]]] : [];
  });
  return checkpointView.parse(Object.fromEntries(fields));
}

export function jsonPacket(
  situation: Situation,
  selection: Selection,
  withRecent: boolean,
  cursor: string,
): ResumePacket {
  return {
    ...JSON_MARK,
    session_id: situation.sessionId,
    branch_id: situation.branchId,
    checkpoint: viewOf(selection),
    next_actions: selection.next_actions ?? [],
    ...(withRecent && { recent: selection.recent ?? [] }),
    cursor,
  };
}

export function jsonLayout(situation: Situation, withRecent: boolean): Layout {
  return {
    partsStandAlone: true,
    print: (selection, cursor) => printedJson(jsonPacket(situation, selection, withRecent, cursor)),
    printItem: (_, item) => printableJson(item),
    framesOf: (part) => (part in checkpointView.shape ? [`${part}":[`] : []),
  };
}
