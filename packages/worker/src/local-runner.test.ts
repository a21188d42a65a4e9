import { jest } from "@jest/globals";
import { eventually } from "@agent-continuity/tests/eventually";
import type { Job } from "./jobs/job.ts";
import { LocalRunner } from "./local-runner.ts";
import { createLogger } from "./logger.ts";

const log = createLogger("test", "silent", 2);
const compact = (session_id: string): Job => ({ kind: "compact", session_id });

/** A runner whose jobs note their session, then do what `step` says. */
function runnerOf(step: (session: string, done: string[]) => Job[] = () => []) {
  const done: string[] = [];
  const runner = new LocalRunner(async (job) => {
    const { session_id } = job as { session_id: string };
    done.push(session_id);
    return step(session_id, done);
  }, log);
  return { runner, expectDone: (sessions: string[]) => eventually(() => expect(done).toEqual(sessions)) };
}

afterEach(() => jest.restoreAllMocks());

test("a job that is already waiting is not added again", async () => {
  const { runner, expectDone } = runnerOf();
  await runner.add([compact("a"), compact("a"), compact("b")]);
  await expectDone(["a", "b"]);
});

test("a job with more to do lets the others go first", async () => {
  const { runner, expectDone } = runnerOf((_session, done) => (done.length === 1 ? [compact("long")] : []));
  await runner.add([compact("long"), compact("short")]);
  await expectDone(["long", "short", "long"]);
});

test("a failing job holds up no other, and is tried again only after a pause", async () => {
  const clock = jest.spyOn(Date, "now").mockReturnValue(0);
  const { runner, expectDone } = runnerOf((session, done) => {
    if (done.length === 1) throw new Error(`${session} failed`);
    return [];
  });
  await runner.add([compact("bad"), compact("good")]);
  await expectDone(["bad", "good"]);
  await runner.add([compact("bad")]);
  expect(await runner.counts()).toEqual({ waiting: 0, failed: 1 });

  clock.mockRestore();
  await runner.add([compact("bad")]);
  await expectDone(["bad", "good", "bad"]);
  expect(await runner.counts()).toEqual({ waiting: 0, failed: 0 });
});
