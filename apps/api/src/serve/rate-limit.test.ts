import { isContinuityError } from "@agent-continuity/core/errors";
import { RateLimit } from "./rate-limit.ts";

function admitted(limit: RateLimit, key: string, nowMs: number): number {
  let count = 0;
  try {
    for (; count < 1000; count++) limit.take(key, nowMs);
  } catch (error) {
    if (!isContinuityError(error, "rate_limited")) throw error;
  }
  return count;
}

test("a key gets a second's worth at once, then its rate, and saves up no more than that", () => {
  const limit = new RateLimit(10);
  expect([0, 0, 500, 60_000].map((nowMs) => admitted(limit, "ana", nowMs))).toEqual([10, 0, 5, 10]);
});

test("one key's burst costs another nothing", () => {
  const limit = new RateLimit(3);
  expect(["ana", "ben"].map((key) => admitted(limit, key, 0))).toEqual([3, 3]);
});

test("a rate of 0 is no limit", () => {
  expect(admitted(new RateLimit(0), "ana", 0)).toBe(1000);
});
