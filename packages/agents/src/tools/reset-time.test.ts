import { withResetTime } from "./reset-time.ts";
import { endingOnError } from "./stop.ts";

test.each([
  ["You have hit your usage limit (plus plan). Try again in ~125 min.", "2026-12-30T14:05:00.000Z"],
  ["Please retry in 34.5s.", "2026-12-30T12:00:34.500Z"],
  ["Your quota will reset after 1h2m3s.", "2026-12-30T13:02:03.000Z"],
  ["It resets in 2 days and 3 hours", "2027-01-01T15:00:00.000Z"],
  ["The quota will reset at 12-31 09:25:00 UTC.", "2026-12-31T09:25:00.000Z"],
  ["The quota will reset at 01-02 09:25:00 UTC.", "2027-01-02T09:25:00.000Z"],
  ["It resets at 2026-12-31T08:00+08:00", "2026-12-31T00:00:00.000Z"],
  ["It will reset at 2026-12-31 08:00:00", undefined],
  ["It will reset at 2026-12-31 08:00:00 UTC+8", undefined],
  ["Try again in 20ms, or after 3 more requests.", undefined],
])("%s", (message, time) => {
  expect(withResetTime(endingOnError(message, 429), "2026-12-30T12:00:00.000Z").resets_at).toBe(time);
});
