import { axisTop, dayOf, lastDays } from "./series.ts";

test("an axis holds the largest value, and its half is a whole number", () => {
  expect([0, 1, 3, 7, 10, 11, 4_500_000].map(axisTop)).toEqual([2, 2, 4, 8, 10, 20, 6_000_000]);
});

test("the days run on across a month's end", () => {
  expect(lastDays(3, new Date(2028, 2, 1, 23, 59)).map(dayOf)).toEqual(["2028-02-28", "2028-02-29", "2028-03-01"]);
});
