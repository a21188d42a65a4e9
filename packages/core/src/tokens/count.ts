import { countTokens as countExactly } from "gpt-tokenizer/encoding/o200k_base";
import { head } from "../text/cut.ts";

/** By default the tokenizer throws on text such as `<|endoftext|>`. */
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

/** The tokenizer's time grows with the square of an unbroken run of letters, of spaces or of symbols. */
const RUN = /[\p{L}\p{M}]{1,2000}|\s{1,2000}|[^\s\p{L}\p{N}]{1,2000}/gu;
const LONG_RUN_CHARS = 2000;
/** Added for each split of a long run, since its parts may merge a little better than the whole does. */
const SPLIT_MARGIN_TOKENS = 4;

/** Tokens in `o200k_base`. Exact, except that an unbroken run of over 2,000 characters counts slightly high. */
export function countTokens(text: string): number {
  if (text.length <= LONG_RUN_CHARS) return countExactly(text, AS_PLAIN_TEXT);
  let tokens = 0;
  let start = 0;
  for (const run of text.matchAll(RUN)) {
    if (run[0].length < LONG_RUN_CHARS) continue;
    const end = run.index + head(run[0], LONG_RUN_CHARS).length;
    tokens += countExactly(text.slice(start, end), AS_PLAIN_TEXT) + SPLIT_MARGIN_TOKENS;
    start = end;
  }
  return tokens + countExactly(text.slice(start), AS_PLAIN_TEXT);
}
