import { setImmediate as settle } from "node:timers/promises";
import { AppendQueue } from "./append-queue.ts";

interface Append {
  session_id: string;
  events: number[];
}

/** A queue whose commits end when the test says so. */
function heldQueue() {
  const commits: { sessions: string[]; finish: () => Promise<void> }[] = [];
  const answerTo = ({ session_id }: Append) => ({ session_id, events: [] });
  const queue = new AppendQueue<Append>({
    together: (appends) =>
      new Promise((resolve) => {
        const finish = () => {
          resolve(new Map(appends.map((append) => [append, answerTo(append)])));
          return settle();
        };
        commits.push({ sessions: appends.map(({ session_id }) => session_id), finish });
      }),
    alone: async (append) => answerTo(append),
  });
  const submit = (session_id: string, count: number) =>
    void queue.submit({ session_id, events: Array.from({ length: count }, (_, index) => index) });
  return { submit, commits, groups: () => commits.map(({ sessions }) => sessions) };
}

test("a few events wait for the commit that is under way, and share the next", async () => {
  const { submit, commits, groups } = heldQueue();
  for (const session of ["a", "b", "c"]) submit(session, 1);
  expect(groups()).toEqual([["a"]]);

  await commits[0]!.finish();
  expect(groups()).toEqual([["a"], ["b", "c"]]);
});

test("two groups are committed at once, but never a third, nor two for one session", async () => {
  const { submit, commits, groups } = heldQueue();
  for (const session of ["a", "a", "b", "c"]) submit(session, 100);
  expect(groups()).toEqual([["a"], ["b"]]);

  await commits[1]!.finish();
  expect(groups().slice(2)).toEqual([["c"]]);
  await commits[0]!.finish();
  expect(groups().slice(3)).toEqual([["a"]]);
});
