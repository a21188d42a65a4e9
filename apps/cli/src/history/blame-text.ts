import { groupBy } from "@agent-continuity/core/group-by";
import { plural } from "@agent-continuity/core/packet/age";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { shortId } from "../views/session.ts";
import { clip, columns, oneLine } from "../views/table.ts";
import { relativeTime } from "../views/time.ts";
import type { BlameReport } from "./blame-report.ts";

type Line = BlameReport["lines"][number];

const COMMIT_DIGITS = 8;
const REQUEST_WIDTH = 300;

/** Each request has a number, which the lines refer to. */
export function blameText(report: BlameReport): string {
  const { lines, is_whole, unindexed_events } = report;
  if (lines.length === 0) return "There are no lines to show.";
  const known = lines.filter(({ session_id }) => session_id !== null);
  const requests = groupBy(known, (line) => [
    line.session_id,
    line.request_position,
    line.request,
    line.user,
    line.agent,
  ]);
  const numbers = new Map(requests.flatMap((group, index) => group.map((line) => [line, index + 1])));
  const carriers = new Set(lines.flatMap(({ recorded_in }) => (recorded_in ? shortId(recorded_in.session_id) : [])));
  const paragraphs = [
    ...groupBy(lines, ({ path }) => [path]).map((own) => `${oneLine(own[0].path)}\n${listing(own, numbers)}`),
    ...requests.map((group, index) => requestText(report, group, index + 1)),
    known.length === 0 && `No session of ${oneLine(report.project)} that you may read is known to have written this.`,
    carriers.size > 0 &&
      `* First seen in the recorded work of ${[...carriers].join(", ")}, where a person or a program may have written it.`,
    !is_whole && "This file has so many edits that the oldest were not looked at.",
    unindexed_events > 0 && `Not looked at yet: ${plural(unindexed_events, "event")} that the worker has to index.`,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function listing(lines: Line[], numbers: Map<Line, number>): string {
  const width = String(lines.at(-1)?.line).length;
  const margins = lines.map((line) => [
    numbers.has(line) ? `[${numbers.get(line)}] ${authorOf(line)}` : `unknown${line.recorded_in ? "*" : ""}`,
    line.commit?.slice(0, COMMIT_DIGITS) ?? "-",
    `${String(line.line).padStart(width)}|`,
  ]);
  return columns(margins)
    .split("\n")
    .map((margin, index) => `${margin} ${forTerminal(lines[index]?.text ?? "")}`.trimEnd())
    .join("\n");
}

function requestText({ sessions }: BlameReport, [line]: [Line, ...Line[]], number: number): string {
  const title = sessions.find(({ session_id }) => session_id === line.session_id)?.title ?? "";
  return [
    `[${number}] ${authorOf(line)}, ${relativeTime(line.at ?? "")}, in "${clip(title)}"`,
    ...(line.request === null ? [] : [`    Asked: ${clip(line.request, REQUEST_WIDTH)}`]),
    `    Open:  ${line.open}`,
  ].join("\n");
}

function authorOf({ user, agent }: Line): string {
  return oneLine(agent ? `${user} with ${agent}` : `${user}`);
}
