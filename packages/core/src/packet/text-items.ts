// How each item reads in a text packet. Stored text never starts a line, so it cannot pass for a heading.
import { oneLine } from "../text/cut.ts";
import type { Items, Part } from "./parts.ts";
import { endingOf } from "./run-lines.ts";

const STATUS_MARKS = { partial: " (cut short)", failed: " → failed", no_result: " → no result" };
const SPEAKERS = { user: "user", assistant: "agent", note: "noted" };

export const TEXT_ITEMS: { [P in Part]: (item: Items[P]) => string } = {
  title: (title) => `# ${title}`,
  status: (status) => (status === "active" ? "" : `This session is ${status}.`),
  last_run: lastRun,
  notices: (notice) => `Note: ${oneLine(notice)}`,
  next_actions: (action) => `- ${oneLine(action)}`,
  goal: ({ position, text }) => `#${position} ${quoted(text)}`,
  former_goal: ({ position, text }) => `It replaced #${position}: ${oneLine(text)}`,
  earlier_requests: listed,
  in_reply_to: ({ position, text }) => `In reply to the agent's #${position}: ${quoted(text)}`,
  latest_request: ({ position, text }) => `#${position} ${quoted(text)}`,
  rules: listed,
  handoff: ({ position, text, from, to }) =>
    `#${position} from ${from}${to ? ` to ${to}` : ""}${text && `: ${quoted(text)}`}`,
  summary: ({ position, text }) => `#${position} ${quoted(text)}`,
  agent_summary: ({ position, text }) => `#${position} ${quoted(text)}`,
  plan: ({ position, text, status }) => `- #${position} ${text}${status === "in_progress" ? " (in progress)" : ""}`,
  done: listed,
  decisions: ({ position, text, by }) => `- #${position} ${SPEAKERS[by]}: ${oneLine(text)}`,
  failures: ({ position, text, exit_code, output, edited_since }) =>
    `- #${position} \`${text}\` ${exit_code ? `exited ${exit_code}` : "failed"}${edited_since ? "; not rerun since later edits" : ""}${data(output)}`,
  earlier_failures: ({ position, text }) => `- #${position} \`${text}\``,
  dead_end: ({ position, text, output }) => `- #${position} led nowhere: \`${text}\`${data(output)}`,
  last_passed: ({ position, text, edited_since }) =>
    `- #${position} \`${text}\` passed${edited_since ? ", before later edits" : ""}`,
  files_changed: (path) => ` ${path}`,
  files_in_use: (path) => ` ${path}`,
  code: ({ text }) => data(text).trimStart(),
  artifacts: ({ artifact_id, kind, path }) => `- ${kind}: ${path} (${artifact_id})`,
  earlier_runs: ({ position, agent, date, ended, text }) => `- #${position} ${date} ${agent}, ${ended}. ${text}`,
  recent: recentStep,
  omitted: (counts) =>
    `Not shown: ${Object.entries(counts)
      .map(([part, count]) => `${part.replace("_", " ")} ${count}`)
      .join(", ")}.`,
};

/** Excerpts from one event share this line. The end of a path is enough beside the list of files. */
export function codeHeading({ position, path, call, source }: Items["code"]): string {
  const origin = path === undefined ? `by \`${call}\`` : `in ${path.split("/").slice(-2).join("/")}`;
  return `#${position} ${source} ${origin}`;
}

function lastRun({
  agent,
  user,
  status,
  stop_reason,
  detail,
  resets_at,
  git_branch,
  at,
  age,
}: Items["last_run"]): string {
  const facts = [
    `${agent} (${user}), ${age} (${at.slice(0, "2000-01-01".length)})`,
    git_branch && `began on git branch ${git_branch}`,
    endingOf(status, stop_reason) + (detail ? `: "${detail}"` : ""),
    resets_at && `resets at ${resets_at}`,
  ];
  return `Last run: ${facts.filter(Boolean).join("; ")}.`;
}

function recentStep({ position, role, text, status, exit_code, output }: Items["recent"]): string {
  const mark = exit_code ? ` → exit ${exit_code}` : ((status && STATUS_MARKS[status]) ?? "");
  return role === "tool"
    ? `#${position} ${text}${mark}${data(output)}`
    : `#${position} ${SPEAKERS[role]}${mark}: ${quoted(text)}`;
}

function listed({ position, text }: Items["rules"]): string {
  return `- #${position} ${oneLine(text)}`;
}

function quoted(text: string): string {
  return linesOf(text).join("\n> ");
}

function data(text = ""): string {
  return linesOf(text)
    .map((line) => `\n| ${line}`)
    .join("");
}

function linesOf(text: string): string[] {
  return text.split("\n").map(oneLine).filter(Boolean);
}
