// How a budget is spent: rounds of offers, each in order of need.
import type { Allowance } from "./draft.ts";
import type { Part } from "./items.ts";
import { PART_NAMES } from "./parts.ts";
import { ADDED_LAST } from "./selection.ts";

type Need = [Part, Allowance];

/** A percentage of the budget in tokens, with a floor for small budgets. */
type Share = (percent: number, least?: number) => number;

export function needsFor(tokens: number): Need[] {
  const share: Share = (percent, least = 0) => Math.max(least, Math.round((tokens * percent) / 100));
  return [...essentials(share), ...conversation(share), ...leftovers(share)];
}

/** A short form of everything that matters, so that no one part can crowd out another. */
function essentials(share: Share): Need[] {
  return [
    ["goal", { each: share(6, 36) }],
    ["next_actions", { count: 1, each: share(5, 36) }],
    ["latest_request", { each: share(6, 30) }],
    ["status", {}],
    ["rules", { each: share(4, 45), total: share(12, 50) }],
    ["in_reply_to", { each: share(8, 40) }],
    ["earlier_requests", { group: "binding", count: 1, each: share(4, 30) }],
    ["handoff", { each: share(10, 45) }],
    ["summary", { each: share(12, 40) }],
    ["next_actions", { each: share(5, 36), total: share(16, 60) }],
    ["last_run", { each: 90 }],
    ["title", { each: 30 }],
    ["notices", { each: share(8, 60), total: share(16, 60) }],
    ["merges", { each: share(6, 45), total: share(12, 50) }],
    ["decisions", { group: "binding", each: share(4, 45), total: share(12, 50) }],
    ["noted_actions", { each: 40, total: share(10, 45) }],
    ["failures", { count: 1, each: share(7, 60) }],
    ["plan", { each: share(2.5, 40), total: share(14) }],
    ["project_notes", { total: share(12, 50) }],
    ["approved_plan", { group: "main", each: share(12, 45) }],
    ["latest_reply", { each: share(15, 40) }],
    ["recent", { group: "main", count: 2, each: share(12, 40) }],
    ["refused", { count: 2, each: 40 }],
    ["files_changed", { count: 10, total: share(5, 30) }],
    ["files_deleted", { total: share(2, 20) }],
    ["files_renamed", { total: share(2, 30) }],
    ["last_passed", { each: share(6, 45) }],
    ["also_passed", { total: share(2) }],
    ["pull_requests", { count: 2 }],
    ["commits", { count: 2, each: 36, total: share(4) }],
    ["merged_findings", { each: share(4, 60), total: share(14) }],
    ["former_goal", { each: share(3, 24) }],
    ["opening", { each: share(10, 40) }],
    ["recent", { group: "last_action", count: 2, each: share(3, 40) }],
    ["earlier_rules", { each: 45, total: share(4) }],
    ["artifacts", { total: share(5) }],
    ["earlier_runs", { group: "main", count: 2, each: share(3.5, 40) }],
  ];
}

/** What was said, from the end back: most of what a successor must know is there. */
function conversation(share: Share): Need[] {
  return [
    ["rules", { total: share(30) }],
    ["plan", { total: share(30) }],
    ["next_actions", { total: share(30) }],
    ["handoff", { each: share(30) }],
    ["summary", { each: share(30) }],
    ["decisions", { group: "binding", total: share(30) }],
    ["merges", { each: share(15), total: share(20) }],
    ["project_notes", { total: share(20) }],
    ["latest_request", { each: share(20) }],
    ["goal", { each: share(15) }],
    ["in_reply_to", { each: share(22) }],
    ["approved_plan", { group: "main", each: share(25) }],
    ["latest_reply", { each: share(40) }],
    ["earlier_requests", { group: "binding", each: share(4, 40), total: share(12) }],
    ["agent_summary", { group: "main", each: share(30) }],
    ["former_goal", { each: share(4) }],
    ["lessons", { each: 60, total: share(5) }],
    ["earlier_runs", { group: "main", each: 70, total: share(16) }],
    ["recent", { group: "main", each: share(12), least: share(3, 40), leave: share(6) }],
    ["earlier_requests", { group: "binding", each: share(4, 40), total: share(12) }],
    ["earlier_requests", { group: "main", each: share(2.5, 30), total: share(8) }],
    ["earlier_runs", { each: 70, total: share(8) }],
    ["earlier_plan", { each: 30, total: share(4) }],
    ["agent_summary", { each: share(10) }],
    ["earlier_requests", { each: share(2, 30), total: share(18) }],
    ["recent", { group: "last_action", count: 5, each: share(3, 40) }],
    ["decisions", { each: 50, total: share(4) }],
  ];
}

/** What is left makes everything longer, and reaches further back. */
function leftovers(share: Share): Need[] {
  const uncut = (...parts: Part[]): Need[] => parts.map((part) => [part, {}]);
  return [
    ["recent", { group: "minor", each: share(5), total: share(8) }],
    ["goal", { each: share(65) }],
    ["merged_findings", { total: share(30) }],
    ["approved_plan", { group: "main" }],
    ["recent", { group: "main", each: share(12, 60) }],
    ["recent", { group: "lookup", count: 3, each: 50 }],
    ["commits", { total: share(4) }],
    ["done", { total: share(4) }],
    ...uncut("notices", "rules", "next_actions", "noted_actions", "plan", "failures", "refused", "earlier_rules"),
    ...uncut("handoff", "summary", "latest_request", "goal", "in_reply_to", "latest_reply"),
    ["former_goal", { each: share(15) }],
    ["opening", { each: share(30) }],
    ["agent_summary", { each: share(30) }],
    ["recent", { group: "main" }],
    ["recent", { group: "minor" }],
    ["recent", { group: "action", total: share(15) }],
    ...uncut(...PART_NAMES.filter((part) => part !== "recent" && !ADDED_LAST.includes(part)), "recent"),
  ];
}
