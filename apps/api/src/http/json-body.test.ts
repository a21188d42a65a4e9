import fc from "fast-check";
import { parseJsonBody } from "./json-body.ts";

const parse = (text: string) => parseJsonBody(Buffer.from(text));

test("any JSON reads back as it was written, whatever brackets and quotes its strings hold", () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', "\\", "[", "{"), maxLength: 900, size: "max" });
  const written = fc.tuple(tricky, fc.jsonValue(), tricky).map((value) => JSON.stringify(value));
  fc.assert(
    fc.property(written, (text) => JSON.stringify(parse(text)) === text),
    { seed: 4 },
  );
});

test("any bytes either parse or are refused as bad input", () => {
  const refusedOrParsed = (bytes: Uint8Array) => {
    try {
      parseJsonBody(Buffer.from(bytes));
      return true;
    } catch (error) {
      return (error as { code: string }).code === "invalid_input";
    }
  };
  fc.assert(fc.property(fc.uint8Array({ max: 130 }), refusedOrParsed), { seed: 4, numRuns: 500 });
});

test("a byte order mark is passed over", () => {
  expect(parse('\uFEFF{"a":1}')).toEqual({ a: 1 });
});

test("a body of nothing but brackets is refused by the limit's name", () => {
  expect(() => parse("[".repeat(1_000_000))).toThrow(/limit of 256/);
});

test("a refusal does not repeat the body", () => {
  expect(() => parse("sk-secret")).toThrow(/^The request's body is not valid JSON\.$/);
});
