import { LINK_LIFE_MS, Passes } from "./passes.ts";

test("a code is no credential, and buys exactly one", () => {
  const passes = new Passes();
  const code = passes.issueCode();
  expect(() => passes.assertValid(code)).toThrow("not signed in");

  const credential = passes.exchange(code);
  expect(() => passes.assertValid(credential)).not.toThrow();
  expect(() => passes.exchange(code)).toThrow("already used");
  expect(() => passes.exchange(credential)).toThrow("already used");
});

test("a code that nobody uses expires, and is then no longer waited for", () => {
  let now = 0;
  const passes = new Passes(() => now);
  const code = passes.issueCode();
  expect(passes.hasUnusedCode()).toBe(true);

  now = LINK_LIFE_MS;
  expect(() => passes.exchange(code)).toThrow("expired");
  expect(passes.hasUnusedCode()).toBe(false);
});
