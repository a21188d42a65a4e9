import type { VNode } from "preact";

const MINUTES_IN = { year: 525_600, month: 43_200, day: 1440, hour: 60, minute: 1 };
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const clock = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

const FORMATS = {
  relative: fromNow,
  full: (date: Date) => full.format(date),
  clock: (date: Date) => clock.format(date),
  day: (date: Date) => day.format(date),
};

export function Time({ at, as = "relative" }: { at: string; as?: keyof typeof FORMATS }): VNode {
  const date = new Date(at);
  return (
    <time dateTime={at} title={full.format(date)}>
      {FORMATS[as](date)}
    </time>
  );
}

/** When a usage limit ends, or ended. */
export function Reset({ at }: { at: string }): VNode {
  if (Date.parse(at) <= Date.now())
    return (
      <span>
        The limit was reset on <Time at={at} as="full" />.
      </span>
    );
  return (
    <span>
      The limit resets <Time at={at} />, on <Time at={at} as="full" />.
    </span>
  );
}

/** Whether they are on the same day where the reader is. */
export function isSameDay(one: string, other: string): boolean {
  return new Date(one).toDateString() === new Date(other).toDateString();
}

function fromNow(date: Date): string {
  const minutes = (date.getTime() - Date.now()) / 60_000;
  const [unit, size] = Object.entries(MINUTES_IN).find(([, each]) => Math.abs(minutes) >= each) ?? [];
  if (size) return relative.format(Math.trunc(minutes / size), unit as keyof typeof MINUTES_IN);
  return minutes > 0.1 ? "within a minute" : "just now";
}
