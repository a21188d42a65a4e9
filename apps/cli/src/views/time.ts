import { plural } from "@agent-continuity/core/packet/age";

const UNITS: [name: string, seconds: number][] = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** Such as "3 minutes ago" or "in 2 days". */
export function relativeTime(timestamp: string, now: number = Date.now()): string {
  const ahead = (Date.parse(timestamp) - now) / 1000;
  const unit = UNITS.find(([, seconds]) => Math.abs(ahead) >= seconds);
  if (!unit) return "just now";
  const [name, seconds] = unit;
  // An age counts whole units, as in a packet.
  return ahead > 0
    ? `in ${plural(Math.round(ahead / seconds), name)}`
    : `${plural(Math.floor(-ahead / seconds), name)} ago`;
}
