import { describeFailure } from "./logger.ts";

test("a failure keeps its code and its place, and loses the values that it quotes", () => {
  const error = new Error('invalid input syntax for type integer: "my\n    at secret"');
  const failure = describeFailure(Object.assign(error, { code: "22P02", detail: "Failing row contains (secret)" }));

  expect(failure).toMatchObject({ code: "22P02", message: 'invalid input syntax for type integer: "…"' });
  expect(failure.frames[0]).toContain("logger.test.ts");
  expect(JSON.stringify(failure)).not.toContain("secret");
});
