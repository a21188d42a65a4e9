// How items read in a text packet. Stored text never starts a line, so it cannot pass for a heading.
import type { Quote } from "../checkpoint/quote.ts";
import { oneLine } from "../text/cut.ts";
import type { ItemView } from "../wire/checkpoint-view.ts";
import type { Items } from "./items.ts";

const STATUS_MARKS = {
  partial: " (cut short)",
  failed: " → failed",
  no_result: " → no result recorded",
  refused: " → refused",
  cancelled: " → cancelled",
  timed_out: " → timed out",
  background: " → left running",
};

const SPEAKERS = { user: "user", assistant: "agent", note: "noted" };

const COUNTED_AS: Record<string, string> = {
  next_actions: "next action",
  rules: "rule",
  project_notes: "project note",
  plan: "plan item",
  failures: "failure",
  files_changed: "changed file",
  artifacts: "artifact",
};

export function said({ position, text }: Quote): string {
  return `#${position} ${quoted(text)}`;
}

export function listed({ position, text }: Quote): string {
  return `- #${position} ${oneLine(text)}`;
}

export function itemLine(item: ItemView, words: string = item.text): string {
  return `- [${item.id}] ${oneLine(words)}${caveats(item)}`;
}

export function caveats({ stated_by, outdated_at }: Pick<ItemView, "stated_by" | "outdated_at">): string {
  return `${stated_by ? " (noted by an agent)" : ""}${outdated_at ? ` (perhaps outdated: see #${outdated_at})` : ""}`;
}

export function decisionLine(decision: Items["decisions"]): string {
  const where = decision.merged_from === undefined ? "" : ` on the branch ${JSON.stringify(decision.merged_from)}`;
  return itemLine(decision, `${SPEAKERS[decision.by]}${where}: ${decision.text}`);
}

export function mergeLine(merge: Items["merges"]): string {
  const { author, branch, text } = merge;
  return itemLine(merge, `${author} merged ${JSON.stringify(branch)}${text ? `: ${text}` : "."}`);
}

export function noteLine({ text, author, proposed }: Items["project_notes"]): string {
  return `- ${proposed ? `(proposed by ${author}'s agent, not confirmed)` : `${author}:`} ${oneLine(text)}`;
}

export function failureLine(failure: Items["failures"]): string {
  const { text, exit_code, output, edited_since } = failure;
  const ending = `${exit_code ? `exited ${exit_code}` : "failed"}${edited_since ? "; not rerun since later edits" : ""}`;
  return withData(itemLine(failure, `\`${text}\` ${ending}`), output);
}

export function passedLine({ position, text, output, edited_since }: Items["last_passed"]): string {
  return withData(`- #${position} \`${text}\` passed${edited_since ? ", before later edits" : ""}`, output);
}

export function stepLine({ position, role, text, status, exit_code, output }: Items["recent"]): string {
  const mark = exit_code && status === "failed" ? ` → exit ${exit_code}` : status ? STATUS_MARKS[status] : "";
  if (role === "tool") return withData(`#${position} ${text}${mark}`, output);
  return `#${position} ${role === "user" ? "user" : "agent"}${mark}: ${quoted(text)}`;
}

export function omittedLine(counts: Items["omitted"]): string {
  const missing = Object.entries(counts).map(([part, count]) => {
    return `${count} ${COUNTED_AS[part] ?? part}${count === 1 ? "" : "s"}`;
  });
  return `Not shown: ${missing.join(", ")}.`;
}

export function quoted(text: string): string {
  return linesOf(text).join("\n> ");
}

export function withData(line: string, output = ""): string {
  return [line, ...linesOf(output)].join("\n| ");
}

function linesOf(text: string): string[] {
  return text.split("\n").map(oneLine).filter(Boolean);
}
