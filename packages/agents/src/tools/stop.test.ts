import { announcedEnding, endingOnError } from "./stop.ts";

test.each([
  ["API Error: Request rejected (429) · Usage limit reached.", "usage_limit"],
  ["You’ve hit your usage limit. Upgrade to Pro.", "usage_limit"],
  ["You've hit your limit · resets 3pm (Europe/Paris)", "usage_limit"],
  ["Claude AI usage limit reached|1798192384", "usage_limit"],
  ["5-hour limit reached ∙ resets 2am", "usage_limit"],
  ["Credit balance is too low", "usage_limit"],
  ["ERROR: exceeded retry limit, last status: 429 Too Many Requests", "usage_limit"],
  ["[API Error: You have exhausted your daily quota on this model.]\nPlease wait and try again later.", "usage_limit"],
  ["Prompt is too long", "context_full"],
])("an agent that ends with %j has stopped for %s", (notice, reason) => {
  expect(announcedEnding(`Looking at the cart.\n${notice}\n`)?.stop_reason).toBe(reason);
  expect(endingOnError(notice).stop_reason).toBe(reason);
});

const NO_LIMITS = [
  "cart.js:429: TypeError: total is not a function",
  "TypeError: x is undefined\n    at total (src/rate-limit.js:429:7)",
  "SyntaxError on line 429",
  "429.5 is not an integer",
  "FAIL tests/quota.test.ts",
  "EDQUOT: disk quota exceeded, write",
  "API Error: 500 after 429 ms",
  "ReferenceError: rateLimit is not defined",
];

test.each(NO_LIMITS)("the error %j is no limit", (message) => {
  expect(endingOnError(message)).toMatchObject({ status: "failed", stop_reason: "error", detail: message });
});

test.each([
  ...NO_LIMITS,
  "I added the rate limit, but its test still fails.",
  "AssertionError: expected status 429, got 200",
  "The usage limit reached by free users is now 10.",
  "The summary must fit the context window.",
  "You've hit your limit\nThat is the banner's text.\nThe build then failed:\nmissing semicolon",
])("output that ends with %j announces no limit", (output) => {
  expect(announcedEnding(output)).toBeUndefined();
});

test.each([[429], ["rate_limit"], ["usageLimitExceeded"], [{ too_many_attempts: { http_status_code: 429 } }]])(
  "the code %j is a usage limit, whatever the words",
  (code) => expect(endingOnError("Try later.", code).stop_reason).toBe("usage_limit"),
);
