import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";

const DAY_MS = 86_400_000;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
/** "resets 3pm (Europe/Paris)", or for a weekly limit "resets Oct 9, 10:30am (UTC)". */
const IN_WORDS = /resets (?:([A-Z][a-z]{2}) (\d\d?)(?:,| at) )?(\d\d?)(?::(\d\d))? ?([ap])m \(([\w/+-]+)\)/;

/** When the limit of an error's row resets. Older versions have that only in the notice, as an epoch or in words. */
export function resetTime(row: Row, notice: string): string | undefined {
  const epoch = asRow(row.quotaLimits).resetsAt ?? /limit reached\|(\d{10})$/.exec(notice)?.[1];
  return isoTime(epoch ?? fromWords(notice, Date.parse(asText(row.timestamp) ?? "")));
}

/** The first such time after the notice. */
function fromWords(notice: string, saidAtMs: number): number | undefined {
  const [, month, day, hour, minute = 0, half, zone] = IN_WORDS.exec(notice) ?? [];
  if (zone === undefined) return undefined;
  const now = new Date(saidAtMs + offsetMs(zone, saidAtMs));
  const clock = new Date(now);
  clock.setUTCHours((Number(hour) % 12) + (half === "p" ? 12 : 0), Number(minute), 0, 0);
  if (month !== undefined) clock.setUTCMonth(MONTHS.indexOf(month), Number(day));
  // The notice leaves out the seconds.
  if (clock.getTime() < now.getTime() - 60_000) {
    if (month === undefined) clock.setTime(clock.getTime() + DAY_MS);
    else clock.setUTCFullYear(clock.getUTCFullYear() + 1);
  }
  return clock.getTime() - offsetMs(zone, clock.getTime() - offsetMs(zone, saidAtMs));
}

/** How far a zone's clocks are ahead of UTC. NaN for a zone or a time that is not known. */
function offsetMs(timeZone: string, atMs: number): number {
  try {
    const shown = new Date(atMs).toLocaleString("sv", { timeZone });
    return Date.parse(`${shown}Z`) - Math.floor(atMs / 1000) * 1000;
  } catch {
    return NaN;
  }
}
