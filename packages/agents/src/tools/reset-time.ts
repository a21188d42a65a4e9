// When a limit resets, as far as the provider's own message tells.
import { isoTime } from "../transcript/time.ts";
import type { Ending } from "./stop.ts";

const WAIT =
  /\b(?:again|retry|resets?) (?:in|after) (?:~|about )?((?:\d[\d.]{0,12} ?[a-z]{1,7}(?:,? and |,? )?){1,4})/i;
const WAIT_PART = /([\d.]+) ?(?:(d)(?:ays?)?|(h)(?:ours?|rs?)?|(m)(?:in(?:ute)?s?)?|(s)(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const UNIT_MS = [86_400_000, 3_600_000, 60_000, 1000];
/** Without a zone, it would be the time of a server somewhere. */
const MOMENT = /\bresets? (?:at|on) (\d{4}-)?(\d\d-\d\d)[ T](\d\d:\d\d(?::\d\d)?) ?(UTC|Z|[+-]\d\d:\d\d)(?![+-])/i;

/** Adds the time that a usage limit's message names. `at` is when the message came. */
export function withResetTime(ending: Ending, at: string | undefined): Ending {
  const { stop_reason, detail } = ending;
  if (stop_reason !== "usage_limit" || detail === undefined || at === undefined) return ending;
  return { ...ending, resets_at: ending.resets_at ?? afterWait(detail, at) ?? namedMoment(detail, at) };
}

function afterWait(message: string, at: string): string | undefined {
  const parts = [...(WAIT.exec(message)?.[1] ?? "").matchAll(WAIT_PART)];
  const lengths = parts.map(([, count, ...units]) => Number(count) * (UNIT_MS[units.findIndex(Boolean)] ?? 0));
  return parts.length === 0 ? undefined : isoTime(lengths.reduce((sum, ms) => sum + ms, Date.parse(at)));
}

function namedMoment(message: string, at: string): string | undefined {
  const [, year, day, time, zone] = MOMENT.exec(message) ?? [];
  if (zone === undefined) return undefined;
  const thisYear = new Date(at).getUTCFullYear();
  const years = year ? [year] : [`${thisYear}-`, `${thisYear + 1}-`];
  const moments = years.map((each) => isoTime(Date.parse(`${each}${day}T${time}${zone.replace(/UTC/i, "Z")}`)));
  // A reset that has just passed is not one of next year.
  return moments.find((moment) => moment !== undefined && Date.parse(moment) > Date.parse(at) - 86_400_000);
}
