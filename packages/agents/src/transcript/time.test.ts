import { isoTime } from "./time.ts";

const MOMENT = "2026-03-25T14:05:09.000Z";
const SECONDS = Date.parse(MOMENT) / 1000;

test.each([
  MOMENT,
  "2026-03-25t14:05:09z",
  "2026-03-25 22:05:09 +08:00",
  "2026-03-25T09:05:09,000000-0500",
  "20260325T140509Z",
  "2026-03-25T14:05:09.000123456+00:00",
  "2026-03-25T16:05:09+02",
  "Wed Mar 25 2026 15:05:09 GMT+0100 (Central European Standard Time)",
  "2026/3/25 2:05:09 PM UTC",
  "Wed, 25 Mar 2026 14:05:09 GMT",
  "March 25th, 2026 at 14:05:09 UTC",
  SECONDS,
  String(SECONDS),
  SECONDS * 1e3,
  SECONDS * 1e6,
  SECONDS * 1e9,
])("%s is read with its zone", (spelling) => {
  expect(isoTime(spelling)).toBe(MOMENT);
});

test.each(["2026-03-25 14:05", "25.03.2026 14:05", "25/03/2026 14:05", "3/25/2026, 2:05 pm", "2026年3月25日 14:05"])(
  "%s is local time",
  (spelling) => {
    expect(isoTime(spelling)).toBe(new Date(2026, 2, 25, 14, 5).toISOString());
  },
);

test.each([
  "03/04/2026",
  "2026-02-30",
  "2026-02-30T14:05:09.000Z",
  "2026-03-25T25:05:09.000Z",
  "2026-13-01",
  "yesterday",
  "item 7",
  "",
  42,
  1e308,
  null,
  {},
])("%j is not guessed at", (value) => {
  expect(isoTime(value)).toBeUndefined();
});
