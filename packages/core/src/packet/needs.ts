// How a budget is spent: three rounds of offers, each in order of need.
import type { RequestPart } from "./asked.ts";
import type { Allowance } from "./draft.ts";
import type { Part } from "./parts.ts";

type Need = [Part, Allowance];

/** A percentage of the budget in tokens, with a floor for small budgets. */
type Share = (percent: number, least?: number) => number;

/** `current` is the part that holds the request being worked on. */
export function needsFor(tokens: number, current: RequestPart): Need[] {
  const share: Share = (percent, least = 0) => Math.max(least, Math.round((tokens * percent) / 100));
  return [...essentials(share, current), ...context(share, current), ...leftovers(share, current)];
}

/** A short form of everything that matters, so that no one part can crowd out another. */
function essentials(share: Share, current: RequestPart): Need[] {
  return [
    ["goal", { each: share(5, 30) }],
    ["next_actions", { count: 1, each: share(5, 36) }],
    ["latest_request", { each: share(6, 30) }],
    [current, { count: 1, each: share(6, 30) }],
    ["status", {}],
    ["rules", { each: share(4, 40), total: share(14, 45) }],
    ["in_reply_to", { each: share(4, 30) }],
    ["handoff", { each: share(10, 45) }],
    ["summary", { each: share(12, 40) }],
    ["next_actions", { each: share(5, 36), total: share(16, 60) }],
    ["last_run", { each: 80 }],
    ["title", { each: 30 }],
    ["notices", { each: share(8, 50), total: share(16, 50) }],
    ["plan", { each: share(2.5, 28), total: share(14) }],
    ["decisions", { each: share(3, 36), total: share(8, 45) }],
    ["failures", { count: 1, each: share(7, 55) }],
    ["files_changed", { count: 10, total: share(10, 30) }],
    ["recent", { count: 1, each: share(8, 45) }],
    ["artifacts", { count: 3, total: share(8, 45) }],
    ["earlier_requests", { count: 1, each: share(3, 30) }],
    ["former_goal", { each: share(3, 30) }],
    ["failures", { count: 3, each: share(4, 45), total: share(14) }],
    ["files_in_use", { count: 6, total: share(5) }],
    ["agent_summary", { each: share(14, 40) }],
    ["earlier_runs", { each: share(2, 75), total: share(16, 110) }],
    ["recent", { count: 5, each: share(3, 36) }],
  ];
}

/** What people said on purpose is made whole before any code is shown. */
function context(share: Share, current: RequestPart): Need[] {
  return [
    ["rules", { total: share(25) }],
    ["next_actions", { total: share(25) }],
    ["plan", { total: share(25) }],
    ["handoff", { each: share(30) }],
    ["summary", { each: share(30) }],
    ["decisions", { total: share(16) }],
    [current, { count: 1, each: share(16) }],
    ["goal", { each: share(8) }],
    ["earlier_requests", { each: share(2, 30), total: share(7) }],
    ["last_passed", { each: 36 }],
    ["earlier_failures", { count: 2, each: 45 }],
    ["dead_end", { each: 50 }],
    ["files_in_use", { total: share(8) }],
    ["recent", { count: 1, each: share(14) }],
    ["in_reply_to", { each: share(10) }],
    ["code", { total: share(30) }],
    ["done", { count: 5, each: 26, total: share(4) }],
    ["recent", { count: 14, each: share(3, 36) }],
  ];
}

/** With room to spare, nothing is cut. */
function leftovers(share: Share, current: RequestPart): Need[] {
  const uncut = (...parts: Part[]): Need[] => parts.map((part) => [part, {}]);
  return [
    ...uncut("rules", "next_actions", "plan", "handoff", "summary"),
    [current, { count: 1, each: share(35) }],
    ["in_reply_to", { each: share(25) }],
    ["goal", { each: share(16) }],
    ["agent_summary", { each: share(25) }],
    ["recent", { each: share(3, 36) }],
    ...uncut("title", "notices", "latest_request", "goal", "in_reply_to", "decisions", "failures", "artifacts"),
    ...uncut("earlier_runs", "agent_summary", "recent", "files_changed", "earlier_requests", "former_goal"),
    ...uncut("done", "files_in_use", "last_passed", "earlier_failures", "dead_end", "code"),
  ];
}
