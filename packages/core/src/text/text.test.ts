import fc from "fast-check";
import { anyText } from "../testing/any-history.ts";
import { cutMiddle, cutStart, cutText } from "./cut.ts";
import { forTerminal } from "./terminal.ts";

test("a cut falls at the end of a sentence, else of a word", () => {
  expect(cutText("The tax is wrong. It is rounded twice.", 24)).toBe("The tax is wrong.…");
  expect(cutText("税额算错了。它被四舍五入了两次。", 9)).toBe("税额算错了。…");
  expect(cutText("one two three four", 16)).toBe("one two three…");
  expect(cutMiddle(`Start here. ${"Filler. ".repeat(50)}The point.`, 48)).toMatch(/^Start here\..*… The point\.$/);
  expect(cutStart("It is rounded twice. Shall I fix it?", 24)).toBe("…Shall I fix it?");
});

test.each([cutText, cutMiddle, cutStart])("%p keeps to its length and splits no character", (cut) => {
  const property = fc.property(
    fc.string({ unit: fc.constantFrom("😀", "a", " ", "。"), size: "medium" }),
    fc.integer({ min: 4, max: 60 }),
    (text, max) => {
      expect(cut(text, max).length).toBeLessThanOrEqual(max);
      expect(cut(text, max)).not.toMatch(/\p{Cs}/u);
    },
  );
  fc.assert(property, { seed: 3 });
});

test("for a terminal, colours go and other controls are spelled out", () => {
  expect(forTerminal("\x1b[31mred\x1b[0m\r\n\ttitle\x1b]0;x\x07\u202e")).toBe("red\n\ttitle\\u001b]0;x\\u0007\\u202e");
});

test("text made safe for a terminal stays as it is", () => {
  const property = fc.property(anyText, (text) => {
    expect(forTerminal(forTerminal(text))).toBe(forTerminal(text));
  });
  fc.assert(property, { seed: 4 });
});
