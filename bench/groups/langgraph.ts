import assert from "node:assert/strict";
import { bytesOnDisk, newDatabase } from "../database.ts";
import { inParallel, interleave, milliseconds, type Sample } from "../measure.ts";
import { type LangGraph, openLangGraph } from "../peers.ts";
import { type Group, megabytes, ms, type Row } from "../report.ts";
import { Server } from "../server.ts";
import { nextText, nextTexts } from "../text.ts";

const SESSIONS = 20;
const THREAD = "task";
/** Our side is so short that a sample of it is the mean of several calls. */
const CALLS = 10;

export const langgraph: Group = async (scale) => {
  const messages = 1000 * scale;
  const deltaDatabase = await newDatabase();
  const delta = await openLangGraph(deltaDatabase.url, "delta");
  for (let turn = 0; turn < messages / 2; turn++) await delta.turn(THREAD, [nextText()], nextText());
  const theirBytes = await bytesOnDisk(deltaDatabase);
  // This channel saves the whole thread at each step, so one step leaves as much to load as many would.
  const whole = await openLangGraph((await newDatabase()).url, "default");
  await whole.turn(THREAD, nextTexts(messages - 1), nextText());

  const server = await Server.start();
  await server.startWorker();
  const addSessions = async () => {
    const tasks = await inParallel(SESSIONS / 2, async () => server.fill(await server.startTask(), messages, 2));
    await server.settle();
    return { path: tasks[0]?.path, bytes: await bytesOnDisk(server.database) };
  };
  const [half, all] = [await addSessions(), await addSessions()];

  let forks = 0;
  const resume = () => server.call(`${all.path}/resume`);
  const fork = () => server.call(`${all.path}/branches`, { name: `fork-${forks++}`, switch: false });
  const [deltaHead, wholeHead] = [await headOf(delta, messages), await headOf(whole, messages)];
  const rows = [
    await faster(
      "`resume` at 1,000 messages",
      30,
      resume,
      () => delta.load(THREAD),
      () => whole.load(THREAD),
    ),
    await faster(
      "Fork at 1,000 messages",
      50,
      fork,
      () => delta.fork(deltaHead),
      () => whole.fork(wholeHead),
    ),
  ];
  await Promise.all([server.close(), delta.close(), whole.close(), deltaDatabase.pool.end()]);

  const ourBytes = all.bytes / SESSIONS;
  return [
    ...rows.flat(),
    {
      measure: "Disk for 1,000 messages, over 20 sessions",
      ours: megabytes(ourBytes),
      other: `LangGraph, delta channel ${megabytes(theirBytes)}`,
      ratio: ourBytes / theirBytes,
      target: { atMost: 0.7 },
    },
    {
      measure: "Disk for 20 sessions",
      ours: megabytes(all.bytes),
      other: `10 sessions ${megabytes(half.bytes)}`,
      ratio: all.bytes / half.bytes,
      target: { atMost: 2.2 },
    },
  ];
};

async function headOf(peer: LangGraph, messages: number): Promise<unknown> {
  const loaded = await peer.load(THREAD);
  assert.equal(loaded.messages, messages);
  return loaded.checkpoint;
}

async function faster(measure: string, atLeast: number, ...[own, delta, whole]: [Work, Work, Work]): Promise<Row[]> {
  const times = await interleave(
    { ours: meanOf(own), "delta channel": milliseconds(delta), default: milliseconds(whole) },
    { rounds: 11, warmUp: 4 },
  );
  return (["default", "delta channel"] as const).map((channel) => ({
    measure,
    ours: ms(times.ours),
    other: `LangGraph, ${channel} ${ms(times[channel])}`,
    ratio: times[channel] / times.ours,
    target: { atLeast },
  }));
}

type Work = () => Promise<unknown>;

function meanOf(work: Work): Sample {
  const all = milliseconds(async () => {
    for (let call = 0; call < CALLS; call++) await work();
  });
  return async () => (await all()) / CALLS;
}
