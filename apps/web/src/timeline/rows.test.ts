import { rowsOf } from "./rows.ts";

const numbered = (...events: object[]): any[] =>
  events.map((event, index) => ({ position: index + 1, run_id: "run", ...event }));
const called = (call_id?: string) => ({ type: "tool.called", call_id });
const returned = (call_id?: string) => ({ type: "tool.returned", call_id });

test("a result joins its own call, and stands alone when that is out of sight", () => {
  const events = numbered(
    returned("old"),
    called("a"),
    called("b"),
    returned("a"),
    returned("b"),
    called(),
    returned(),
  );
  const pairs = rowsOf(events).map(({ event, result }) => [event.position, result?.position]);
  expect(pairs).toEqual([
    [1, undefined],
    [2, 4],
    [3, 5],
    [6, 7],
  ]);
});

test("a change to the plan shows the text that its item was given earlier", () => {
  const change = (item: object) => ({ type: "plan.updated", mode: "merge", items: [{ id: "1", ...item }] });
  const [, second] = rowsOf(numbered(change({ text: "Fix it" }), change({ status: "completed" })));
  expect(second!.event).toMatchObject({ items: [{ text: "Fix it", status: "completed" }] });
});

test("usage is summed on the row that ends its turn, and has a row only when a link leads to it", () => {
  const used = (input_tokens: number, more = {}) => ({ type: "usage.reported", input_tokens, ...more });
  const end = { type: "run.finished" };
  const events = numbered(used(1), called("a"), used(2), used(50, { follows: 1 }), end, used(4), end);
  const rows = rowsOf(events).map(({ event, usage }) => [event.position, usage?.input_tokens]);
  expect(rows).toEqual([
    [2, undefined],
    [5, 3],
    [7, 4],
  ]);
  expect(rowsOf(events, 3).map(({ event }) => event.position)).toEqual([2, 3, 5, 7]);
});

test("a call that only changes the plan gives way to the change, unless it failed or a link leads to it", () => {
  const planning = { ...called("a"), intent: { kind: "plan" } };
  const changed = { type: "plan.updated", items: [] };
  const positions = (result: object, target?: number) =>
    rowsOf(numbered(planning, changed, { ...returned("a"), ...result }), target).map(({ event }) => event.position);
  expect([positions({}), positions({}, 3), positions({ is_error: true })]).toEqual([[2], [1, 2], [1, 2]]);
});
