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
