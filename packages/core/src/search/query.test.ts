import fc from "fast-check";
import { history } from "../testing/history.ts";
import { datesNamedIn } from "./dates.ts";
import { PASSAGE_CHARS, passagesOf } from "./passages.ts";
import { holdsKey, parseQuery } from "./query.ts";

function finds(query: string, text: string): boolean {
  const { keys } = parseQuery(query);
  const passages = passagesOf(history().user(text).events.at(-1)!);
  return passages.some(({ terms }) => keys.some((key) => holdsKey(terms, key)));
}

test.each([
  ["migrations", "We migrated the schema"],
  ["cartTotal", "return cartTotal(items);"],
  ["carttotal", "return cartTotal(items);"],
  ["total", "return cartTotal(items);"],
  ["cart_total", "the total of the cart"],
  ["server", "class HTTPServerError"],
  ["total.ts", "/home/ada/shop/src/cart/total.ts:14"],
  ["3f18c94", "commit 3f18c941aa0b5de2c7d1e9f04b6a8c3d2e1f0a9b"],
  ["cafe", "at the Café"],
  ["ＡＰＩ", "the api"],
  ["миграция", "Миграция готова"],
  ["数据库迁移", "我们昨天完成了数据库迁移的工作"],
  ["迁移", "我们昨天完成了数据库迁移的工作"],
  ["锁", "这里有一个死锁问题"],
  ["redis", "请先重启Redis服务"],
  ["データ", "新しいデータベースです"],
  ["배포", "내일 배포를 합니다"],
  ["🎉", "shipped🎉"],
  ["after", "nothing", false],
  ["cartTotal", "an empty cart", false],
  ["数据库", "数一数仓库", false],
  ["on 2 March 2026", "anything said that day"],
  ["on 2 March 2025", "anything said a year later", false],
])("%s in %j", (query, text, found = true) => {
  expect(finds(query, text)).toBe(found);
});

test("a word is found wherever it lies in a long text", () => {
  fc.assert(
    fc.property(fc.nat(3 * PASSAGE_CHARS), (offset) => {
      expect(finds("needle9", `${"=".repeat(offset)}needle9${"=".repeat(PASSAGE_CHARS)}`)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("any query parses, and its phrase finds the query itself", () => {
  const unit = fc.oneof(
    fc.string({ unit: "binary", maxLength: 2 }),
    fc.constantFrom(...Array.from("\\[(*+?^$|{ \n\0"), "\ud83d"),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => parseQuery(text).phrase.test(text)),
    { seed: 2, numRuns: 500 },
  );
});

test.each([
  ["what broke on 2026-03-02?", [{ year: 2026, month: 3, day: 2 }]],
  ["the 2nd of March, 2026", [{ year: 2026, month: 3, day: 2 }]],
  ["Sept. 14", [{ month: 9, day: 14 }]],
  ["May 2025", [{ year: 2025, month: 5 }]],
  ["back in May", [{ month: 5 }]],
  ["2026年3月2日的决定", [{ year: 2026, month: 3, day: 2 }]],
  ["it may march on", []],
  ["port 8080-99", []],
])("the dates in %j", (query, dates) => {
  expect(datesNamedIn(query)).toEqual(dates);
});
