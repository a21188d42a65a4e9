import { markerFor } from "@agent-continuity/core/search/marks";
import { parseQuery } from "@agent-continuity/core/search/query";
import { snippetOf } from "./snippet.ts";

test.each([
  ["1\n2\n3\n\n4\nFAIL cart_total\n5\n6\n7", "…3\n4\nFAIL cart_total\n5\n6 …"],
  ["cart_total\n\nis wrong\n…", "cart_total\nis wrong …"],
])("a hit shows the few lines around its match", (text, shown) => {
  expect(snippetOf(text, markerFor(parseQuery("cart_total"), text))).toBe(shown);
});
