import { printableJson } from "../text/terminal.ts";
import { printedJson } from "../tokens/budget.ts";
import type { CheckpointView } from "../wire/checkpoint-view.ts";
import type { ResumePacket } from "../wire/packets.ts";
import { JSON_MARK } from "./marker.ts";
import type { Layout, Part, Selection, Situation } from "./parts.ts";

/** The fields of `checkpoint` in the order of its schema, and whether each is a list. */
const FIELDS = {
  title: false,
  status: false,
  last_run: false,
  notices: true,
  goal: false,
  former_goal: false,
  earlier_requests: true,
  in_reply_to: false,
  latest_request: false,
  rules: true,
  handoff: false,
  summary: false,
  agent_summary: false,
  plan: true,
  done: true,
  decisions: true,
  failures: true,
  earlier_failures: true,
  dead_end: false,
  last_passed: false,
  files_changed: true,
  files_in_use: true,
  code: true,
  artifacts: true,
  earlier_runs: true,
  omitted: false,
} satisfies { [F in keyof Required<CheckpointView>]: Required<CheckpointView>[F] extends unknown[] ? true : false };

export function viewOf(selection: Selection): CheckpointView {
  const fields = Object.entries(FIELDS).flatMap(([field, isList]) => {
    const items = selection[field as Part];
    return items ? [[field, isList ? items : items[0]]] : [];
  });
  return Object.fromEntries(fields) as CheckpointView;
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
    framesOf: (part) => (part in FIELDS ? [`${part}":[`] : []),
  };
}
