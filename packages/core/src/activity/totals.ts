import { groupBy } from "../group-by.ts";
import type { Activity, DayActivity, Usage } from "../wire/activity.ts";

const COST_DIGITS = 9;

/** Each list has the largest user of tokens first, and leaves out those that reported none. */
export function totalsOf(days: readonly DayActivity[]): Activity["totals"] {
  const used = days.filter(({ usage }) => tokensIn(usage) > 0 || usage.cost_usd !== null);
  const by = <Key extends "user" | "agent" | "model">(key: Key) =>
    groupBy(used, (day) => [day[key]])
      .map((group) => ({ name: group[0][key], usage: totalUsage(group) }))
      .sort((one, other) => tokensIn(other.usage) - tokensIn(one.usage));
  return {
    usage: totalUsage(used),
    by_user: by("user").map(({ name, usage }) => ({ user: name, usage })),
    by_agent: by("agent").map(({ name, usage }) => ({ agent: name, usage })),
    by_model: by("model").map(({ name, usage }) => ({ model: name, usage })),
  };
}

export function totalUsage(rows: readonly { usage: Usage }[]): Usage {
  const sum = (field: keyof Usage) => rows.reduce((total, { usage }) => total + (usage[field] ?? 0), 0);
  return {
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    cache_read_tokens: sum("cache_read_tokens"),
    cache_write_tokens: sum("cache_write_tokens"),
    cost_usd: Number(sum("cost_usd").toFixed(COST_DIGITS)) || null,
  };
}

export function tokensIn(usage: Usage): number {
  return usage.input_tokens + usage.output_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
}
