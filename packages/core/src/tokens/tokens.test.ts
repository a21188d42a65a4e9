import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { largestFitting } from "./budget.ts";
import { countTokens } from "./count.ts";

const exactly = (text: string) => encode(text, { disallowedSpecial: new Set() }).length;

test("ordinary text of any length is counted exactly, special tokens as plain text", () => {
  const text = "Fix 数据库 <|endoftext|> 🎉\n".repeat(500);
  expect(countTokens(text)).toBe(exactly(text));
});

test.each(["a", " ", "=", "汉", "😀", "ab", "\n"])("a long run of %j is never counted low", (piece) => {
  const text = piece.repeat(4500);
  expect(countTokens(text)).toBeGreaterThanOrEqual(exactly(text));
  expect(countTokens(text)).toBeLessThan(exactly(text) + 20);
});

test("the largest fitting count is found wherever it lies", () => {
  for (let most = 0; most <= 40; most += 1)
    expect(largestFitting(37, (count) => count <= most)).toBe(Math.min(most, 37));
});
