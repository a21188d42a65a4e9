import { history } from "../testing/history.ts";
import { holdsKey, parseQuery } from "./query.ts";
import { Scanner } from "./scanner.ts";

test.each([
  ["hoped", "still hoping"],
  ["LedgerError", "a ledgererror"],
  ["数据库迁移", "先做迁移"],
  ["routine zebra", "one zebra"],
])("far into a long tail, %j still finds %j, and little else is kept", (text, needle) => {
  const log = history();
  for (let turn = 0; turn < 4000; turn += 1) log.user(`routine ${"-".repeat(1900)}`);
  const query = parseQuery(text);
  const scanner = new Scanner(query);
  for (const event of log.user(needle).events) scanner.scan("sess", event);

  const last = scanner.matches.at(-1)!;
  expect(last.position).toBe(log.position);
  expect(query.keys.some((key) => holdsKey(last.terms, key))).toBe(true);
  expect(scanner.matches.length).toBeLessThan(2000);
});
