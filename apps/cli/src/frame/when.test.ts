import { parseWhen } from "./when.ts";

const WEDNESDAY = new Date(2026, 2, 25, 10, 30);

test.each([
  ["yesterday", new Date(2026, 2, 24)],
  ["today", new Date(2026, 2, 25)],
  ["monday", new Date(2026, 2, 23)],
  ["Friday", new Date(2026, 2, 20)],
  ["9:00", new Date(2026, 2, 25, 9)],
  ["14:00", new Date(2026, 2, 24, 14)],
  ["90m", new Date(2026, 2, 25, 9)],
  ["1d", new Date(WEDNESDAY.getTime() - 86_400_000)],
  ["2 hours ago", new Date(2026, 2, 25, 8, 30)],
  ["2026-03-02", new Date(2026, 2, 2)],
  ["2.3.2026", new Date(2026, 2, 2)],
  ["2026年3月2日", new Date(2026, 2, 2)],
  ["1 April", new Date(2025, 3, 1)],
  ["2026-03-02T14:00+02:00", new Date("2026-03-02T12:00Z")],
])("%s", (text, time) => {
  expect(parseWhen(text, "--since", WEDNESDAY)).toBe(time.toISOString());
});

test.each([
  ["03/04/2026", "its day or its month first"],
  ["2026-02-30", "is no date"],
  ["yesterday and so on", "is no date"],
  ["", "is no date"],
  ["tomorrow", "in the future"],
])("%j is refused", (text, reason) => {
  expect(() => parseWhen(text, "--since", WEDNESDAY)).toThrow(reason);
});
