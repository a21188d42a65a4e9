import { assertSafePattern } from "./pattern-check.ts";
import { createRedactor } from "./redactor.ts";

test("a user's pattern is found at any place in a long line", () => {
  const redactor = createRedactor({ patterns: ["(?i)acme-\\d+"] });
  for (let before = 1500; before < 2100; before++) {
    const around = (middle: string) => ",".repeat(before) + middle + ",".repeat(3000);
    expect(redactor.text(around("ACME-1234567"))).toBe(around("[REDACTED:custom]"));
  }
});

test("a match longer than a window goes whole", () => {
  expect(createRedactor({ patterns: ["acme-\\d+"] }).text(`a acme-${"1".repeat(9000)} b`)).toBe(
    "a [REDACTED:custom] b",
  );
});

test("a pattern that opens with a repeat finds each match, also two that touch", () => {
  const redactor = createRedactor({ patterns: ["[A-Z]+-\\d{6}", "\\w+@corp"] });
  expect(redactor.text("See xOPS-123456, not OPS-123. a@corpb@corp")).toBe(
    "See x[REDACTED:custom], not OPS-123. [REDACTED:custom][REDACTED:custom]",
  );
});

test.each([
  "ACME-\\d+",
  "corp_[a-z0-9]{20,}",
  "\\bINT-[A-Z]+-\\d+\\b",
  "(?:live|test)_key(?:-[0-9a-f]+)+",
  "[A-Z]+-\\d{6}",
  "\\b[A-Z]{2,}-\\d+\\b",
  "\\w+@corp",
  "BEGIN.*END",
  "[a-z]{1,64}@corp\\.example",
  "[0-9a-f]{48,}",
  "(?<=pin: )\\d{4,8}",
])("%s is accepted", (pattern) => {
  expect(() => assertSafePattern(pattern)).not.toThrow();
});

test.each([
  ["(unclosed", /not valid/],
  ["a*", /empty string/],
  ["key|", /empty string/],
  ["\\b", /empty string/],
  ["(a+)+$", /backtrack/],
  ["x(a|aa)+y", /backtrack/],
  ["x(\\w+\\s?)*y", /backtrack/],
  ["x(a{1,30}){1,30}y", /backtrack/],
  ["x.*y.*z", /backtrack/],
  ["(?i)x[a-z]+[A-Z]+[a-z]+!", /backtrack/],
  [`x${"a?".repeat(30)}${"a".repeat(30)}`, /backtrack/],
  ["x(?=(a+)+b)", /backtrack/],
  ["(\\w{4})\\1", /backtrack/],
  ["\\b[\\w-]+@corp", /backtrack/],
  ["(\\w+)@corp", /backtrack/],
])("%s is refused", (pattern, message) => {
  expect(() => assertSafePattern(pattern)).toThrow(message);
});
