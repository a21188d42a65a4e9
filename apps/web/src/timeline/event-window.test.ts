import type { LogEvent } from "@agent-continuity/core/events/event";
import fc from "fast-check";
import { EventWindow, WINDOW_EVENTS } from "./event-window.ts";

const between = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const said = (position: number, text = "hello") => ({ position, type: "message.user", text }) as LogEvent;

function windowOn(log: { head: number; pageEvents?: number; failure?: Error }) {
  return new EventWindow(async (after, limit) => {
    if (log.failure) throw log.failure;
    const last = Math.min(log.head, after + Math.min(limit, log.pageEvents ?? limit));
    return { events: between(after + 1, last).map((position) => said(position)), head_position: log.head };
  }, log.head);
}

test("whatever the reader and the writer do, and in whatever order, it holds a few consecutive events", async () => {
  const step = fc.record({
    kind: fc.constantFrom("older", "older", "newer", "write", "end", "jump", "catch up"),
    size: fc.integer({ min: 1, max: 400 }),
    waits: fc.boolean(),
  });
  const steps = fc.array(step, { minLength: 20, maxLength: 40 });
  const property = fc.asyncProperty(steps, fc.constantFrom(7, 1000), async (taken, pageEvents) => {
    const log = { head: 100_000, pageEvents };
    const window = windowOn(log);
    await window.jumpTo();
    for (const { kind, size, waits } of taken) {
      const actions = {
        older: () => window.loadOlder(),
        newer: () => window.loadNewer(),
        end: () => window.jumpTo(),
        jump: () => window.jumpTo(size * 251),
        write: () => window.receive(between(log.head + 1, (log.head += size)).map((position) => said(position))),
        "catch up": () => ((log.head += size), window.catchUp()),
      };
      const done = actions[kind]();
      if (waits) await done;
      const positions = window.state.value.events.map(({ position }) => position);
      expect(positions.join()).toBe(between(window.first, window.last).join());
      expect(positions.length).toBeLessThanOrEqual(WINDOW_EVENTS);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("new events are added for a reader at the end, and only counted for one who is further up", async () => {
  const window = windowOn({ head: 1000 });
  await window.jumpTo();
  window.receive([said(1001)]);
  expect(window.last).toBe(1001);

  window.isFollowing = false;
  window.receive([said(1002)]);
  expect([window.last, window.state.value.head]).toEqual([1001, 1002]);
});

test("the latest jump wins, and a failed one keeps what was shown", async () => {
  const log = { head: 1000, failure: undefined as Error | undefined };
  const window = windowOn(log);
  await Promise.all([window.jumpTo(900), window.jumpTo(1)]);
  log.failure = new Error("offline");
  await window.jumpTo(500);

  expect(window.first).toBe(1);
  expect(window.state.value).toMatchObject({ jump: { position: 1 }, error: log.failure });
});
