const HOUR_MS = 3_600_000;
const HOURS_A_DAY = 24;

/** Coarse on purpose: two packets made moments apart should be the same packet. */
export function ageOf(at: string, now: string): string {
  const hours = Math.floor((Date.parse(now) - Date.parse(at)) / HOUR_MS);
  if (hours < 1) return "under an hour ago";
  if (hours < 2 * HOURS_A_DAY) return `${plural(hours, "hour")} ago`;
  return `${plural(Math.floor(hours / HOURS_A_DAY), "day")} ago`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
