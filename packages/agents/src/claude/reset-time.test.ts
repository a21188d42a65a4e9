import { resetTime } from "./reset-time.ts";

test.each([
  ["2026-03-02T09:00:00Z", "You've hit your limit · resets 3pm (Europe/Paris)", "2026-03-02T14:00:00.000Z"],
  ["2026-03-02T22:00:00Z", "5-hour limit reached ∙ resets 12:30am (UTC)", "2026-03-03T00:30:00.000Z"],
  ["2026-03-02T10:24:30Z", "resets 10:24am (UTC)", "2026-03-02T10:24:00.000Z"],
  ["2026-03-28T22:00:00Z", "resets 5am (Europe/Paris)", "2026-03-29T03:00:00.000Z"],
  ["2026-12-30T09:00:00Z", "resets Jan 2, 12pm (Asia/Kolkata)", "2027-01-02T06:30:00.000Z"],
  ["2026-03-02T09:00:00Z", "Claude AI usage limit reached|1798192384", "2026-12-25T09:53:04.000Z"],
  ["2026-03-02T09:00:00Z", "resets 2am", undefined],
  ["2026-03-02T09:00:00Z", "resets 2am (Nowhere/Land)", undefined],
  [undefined, "resets 2am (UTC)", undefined],
])("at %s, %s", (timestamp, notice, expected) => {
  expect(resetTime({ timestamp }, notice)).toBe(expected);
});

test("the row's own figure comes before the words", () => {
  const row = { timestamp: "2026-12-30T07:24:19Z", quotaLimits: { resetsAt: 1798626259 } };
  expect(resetTime(row, "resets 10:24am (UTC)")).toBe("2026-12-30T10:24:19.000Z");
});
