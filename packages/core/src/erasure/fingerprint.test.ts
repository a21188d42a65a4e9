import fc from "fast-check";
import { ERASED_MARK, fingerprintOf, scrubberFor } from "./fingerprint.ts";
import { scrubTitle } from "./title.ts";

const key = new Uint8Array(32).fill(7);

test("a fingerprint finds its text exactly where a search for the text would", () => {
  const letters = fc.constantFrom("a", "b", "密", "\ud83d", "\0");
  fc.assert(
    fc.property(
      fc.string({ unit: letters, minLength: 1, maxLength: 4 }),
      fc.string({ unit: letters, size: "medium" }),
      (erased, text) => {
        expect(scrubberFor(fingerprintOf(erased, key), key)(text)).toBe(text.replaceAll(erased, ERASED_MARK));
      },
    ),
    { seed: 5, numRuns: 500 },
  );
});

test("without its key a fingerprint finds nothing", () => {
  expect(scrubberFor(fingerprintOf("hunter2", key), new Uint8Array(32))("hunter2")).toBe("hunter2");
});

test.each([
  ["Log in with zebra-cros…", "Log in with [erased]"],
  ["zebra-crossing", "[erased]"],
  ["Feed the zebra", "Feed the zebra"],
])("the title %j becomes %j", (title, expected) => {
  expect(scrubTitle(title, "zebra-crossing-42")).toBe(expected);
});
