import fc from "fast-check";
import { type JsonMeasure, measureJson } from "./measure.ts";

function walk(value: unknown): JsonMeasure {
  if (typeof value !== "object" || value === null) return { depth: 0, values: 0 };
  const inner = Object.values(value).map(walk);
  return {
    depth: 1 + Math.max(0, ...inner.map(({ depth }) => depth)),
    values: inner.reduce((sum, { values }) => sum + values, inner.length || 1),
  };
}

test("measuring the text agrees with walking the value, whatever its strings hold", () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', "\\", ",", "[", "}", "é") });
  const property = fc.property(fc.tuple(tricky, fc.jsonValue(), tricky), (value) => {
    expect(measureJson(Buffer.from(JSON.stringify(value)))).toEqual(walk(value));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
