import fc from "fast-check";
import { canonicalJson } from "./canonical.ts";

test("keys are sorted by UTF-16 unit, numeric ones too", () => {
  expect(canonicalJson({ b: 1, 2: 2, 10: 3, a: undefined, "😀": 4, "\uff5e": 5 })).toBe(
    '{"10":3,"2":2,"b":1,"😀":4,"\uff5e":5}',
  );
});

test("NUL, a lone surrogate and a key named __proto__ survive as text that Postgres accepts", () => {
  const stored = '{"\\u0000":"\\ud83d","__proto__":"\\\\u0000"}';
  expect(canonicalJson(JSON.parse(stored))).toBe(stored);
});

test("writing what was read back gives the same bytes", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      const written = canonicalJson(value);
      return canonicalJson(JSON.parse(written)) === written;
    }),
    { seed: 1 },
  );
});

test("what JSON cannot hold is refused", () => {
  expect(() => canonicalJson({ n: Number.NaN })).toThrow("NaN");
  expect(() => canonicalJson(JSON.parse("[".repeat(300) + "]".repeat(300)))).toThrow("256 levels");
});
