import { bestOffset, markerFor } from "./marks.ts";
import { parseQuery } from "./query.ts";

function marked(query: string, text: string) {
  return markerFor(parseQuery(query), text)(text).map(([start, end]) => text.slice(start, end));
}

test.each([
  ["id", "A valid idea has an ID, a user_id and a cartId", ["ID", "id", "Id"]],
  ["fix a cat in it", "Concatenate a prefix within the cats, fixed", ["cats", "fixed"]],
  ["the cart", "Put the cart by the carton", ["the cart"]],
  ["cartTotal", "The cart calls cartTotal()", ["cartTotal"]],
  ["cartTotal", "The cart's total", ["cart", "total"]],
  ["src/cart.ts", "See /app/src/cart.ts:3", ["src/cart.ts"]],
  ["cafe", "Le café, la cafétéria", ["café"]],
  ["3f9a2b1", "commit 3f9a2b1c4d5e", ["3f9a2b1c4d5e"]],
  ["购物车", "修复购物车的总价和汽车", ["购物车"]],
  ["车", "汽车站", ["车"]],
  ["(a+", "f(a+b)", ["(a+"]],
])("%j in %j marks %j", (query, text, marks) => {
  expect(marked(query, text)).toEqual(marks);
});

test("the best place is where the words are together", () => {
  const text = `${"a timeout here\n".repeat(100)}${" ".repeat(200)}socket has a timeout`;
  expect(bestOffset(text, markerFor(parseQuery("timeout socket"), text))).toBe(text.indexOf("socket"));
});
