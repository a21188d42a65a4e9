import { fields } from "./fields.ts";
import { clip, table } from "./table.ts";
import { relativeTime } from "./time.ts";

test("columns line up with CJK and emoji, and stored text cannot move the cursor or add a row", () => {
  const rows = [
    ["数据库", 1],
    ["ok 😀", null],
    ["a\nb\x1b[2J\x07", 3],
  ];
  expect(
    table(["TITLE", "N"], rows)
      .replace(/\x1b\[[01]m/g, "")
      .split("\n"),
  ).toEqual(["TITLE      N", "数据库     1", "ok 😀      -", "a b\\u0007  3"]);
});

test("a long cell is cut by its width, between characters", () => {
  expect([clip("数据库迁移", 7), clip("😀😀😀", 5), clip("fits", 4)]).toEqual(["数据库…", "😀😀…", "fits"]);
});

test.each([
  [0, "just now"],
  [-61, "1 minute ago"],
  [1799, "in 30 minutes"],
  [-3 * 86_400, "3 days ago"],
])("%i seconds from now is %s", (seconds, shown) => {
  expect(relativeTime(new Date(seconds * 1000).toISOString(), 0)).toBe(shown);
});

test("fields spell out nested names", () => {
  expect(fields({ retention: { days: 30, idle: null }, patterns: [] })).toBe(
    "retention.days  30\nretention.idle  -\npatterns        -",
  );
});
