import { plainTitle } from "./title.ts";

test.each([
  ["## Fix **the `total()`** of [the cart](https://example.com/1)", "Fix the total() of the cart"],
  ["**修复** 购物车", "修复 购物车"],
])("the title %s loses its marks", (title, shown) => expect(plainTitle(title)).toBe(shown));

test.each([
  "#12 breaks pkg/__init__.py",
  "Lint src/**/a/**/*.ts and 2**3**4",
  "Pass *args, **kwargs to handlers[0](event)",
  String.raw`Read C:\_old\*.txt & <b>https://example.com/a_b_c</b>`,
  "Cut in the **middle of `a…",
])("the title %s stays as it is", (title) => expect(plainTitle(title)).toBe(title));
