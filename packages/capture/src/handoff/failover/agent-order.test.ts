import { AgentOrder } from "./agent-order.ts";

const MINUTE_MS = 60_000;
const at = (minutes) => new Date(minutes * MINUTE_MS).toISOString();
const limited = (resetsAt, durationMs = 0) => ({ resetsAt, hasWorked: true, durationMs });

test("the first agent that is ready comes next, and else the first to reset", () => {
  const order = new AgentOrder([{ agent: "a", resetsAt: at(300) }, { agent: "b" }, { agent: "c" }]);
  expect(order.next(0).agent).toBe("b");
  order.noteLimit(order.next(0), limited(at(200)), 0);
  expect(order.next(0).agent).toBe("c");
  order.noteLimit(order.next(0), limited(at(250)), 0);
  expect(order.next(0)).toMatchObject({ agent: "b", resetsAt: at(200) });
  expect(order.next(0).readyAtMs).toBeGreaterThan(200 * MINUTE_MS);
  expect(order.next(301 * MINUTE_MS).agent).toBe("a");
});

/** The rests of an agent whose every run ends as `run` says, in seconds. */
function restsOf(run) {
  const order = new AgentOrder([{ agent: "a" }]);
  const rests = [];
  let nowMs = 10 * MINUTE_MS;
  for (let named = order.next(nowMs); named && rests.length < 10; named = order.next(nowMs)) {
    if (named.readyAtMs > 0) rests.push((named.readyAtMs - nowMs) / 1000);
    nowMs = Math.max(nowMs, named.readyAtMs);
    order.noteLimit(named, run, nowMs);
  }
  return rests;
}

test.each([
  ["a reset that has passed", limited(at(1)), [5, 10, 20, 40]],
  ["no known reset", limited(undefined), [1800, 3600, 7200, 14_400]],
  ["a long run with no answer", { ...limited(at(1), 10 * MINUTE_MS), hasWorked: false }, [5, 10, 20, 40]],
])("with %s, the tries grow further apart and then end", (_name, run, rests) => {
  expect(restsOf(run)).toEqual(rests);
});

test("an agent that gets work done is never given up on", () => {
  expect(restsOf(limited(undefined, 5 * MINUTE_MS))).toEqual(Array(10).fill(1800));
});
