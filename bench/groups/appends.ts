import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Database, newDatabase } from "../database.ts";
import { inParallel, interleave, type Sample, throughput } from "../measure.ts";
import { openEmmett } from "../peers.ts";
import { type Group, ms, perSecond } from "../report.ts";
import { Server, type Task } from "../server.ts";
import { nextTexts } from "../text.ts";

const CLIENTS = 16;
const BATCH = 100;
const HOLD_BACK_AT_MS = 1000;
const LAG_POLL_MS = 100;

type Send = (client: number, texts: string[]) => Promise<unknown>;

function rate(scale: number, eventsEach: number, send: Send, roundMs = 2000): Sample {
  return throughput({ clients: CLIENTS, eventsEach, ms: roundMs * scale }, (client) =>
    send(client, nextTexts(eventsEach)),
  );
}

async function ownTasks(server: Server): Promise<(client: number) => Task> {
  const tasks = await inParallel(CLIENTS, () => server.startTask());
  return (client) => tasks[client] ?? assert.fail();
}

/** What any event store must do at least: one row an event, under a stream's position and a unique id. */
async function bareInserts({ pool }: Database): Promise<Send> {
  await pool.query(
    "create table events (stream integer, position integer, id uuid unique, body text, primary key (stream, position))",
  );
  let position = 0;
  return (client, texts) => {
    const rows = texts.map((_, row) => `($${row * 4 + 1}, $${row * 4 + 2}, $${row * 4 + 3}, $${row * 4 + 4})`);
    const values = texts.flatMap((text) => [client, ++position, randomUUID(), JSON.stringify({ text })]);
    return pool.query(`insert into events values ${rows.join(", ")}`, values);
  };
}

export const appends: Group = async (scale) => {
  const [server, bareDatabase] = [await Server.start(), await newDatabase()];
  const emmett = await openEmmett((await newDatabase()).url);
  const [taskOf, shared, bare] = [await ownTasks(server), await server.startTask(), await bareInserts(bareDatabase)];
  let acknowledged = 0;
  const sendTo = async (task: Task, texts: string[]) => {
    await server.append(task, texts);
    acknowledged += texts.length;
  };
  const ours: Send = (client, texts) => sendTo(taskOf(client), texts);

  const single = await interleave(
    {
      ours: rate(scale, 1, ours),
      emmett: rate(scale, 1, (client, texts) => emmett.append(`task-${client}`, texts)),
      oneBranch: rate(scale, 1, (_client, texts) => sendTo(shared, texts)),
      bare: rate(scale, 1, bare),
    },
    // V8 is still compiling the server's hot path ten seconds in.
    { rounds: 9, warmUp: 5 },
  );
  const batched = await interleave(
    { ours: rate(scale, BATCH, ours), bare: rate(scale, BATCH, bare) },
    { rounds: 7, warmUp: 1 },
  );

  const stored = await server.database.pool.query("select count(*)::integer from events where type like 'message.%'");
  assert.equal(stored.rows[0].count, acknowledged);
  await Promise.all([server.close(), emmett.close(), bareDatabase.pool.end()]);

  const row = (measure: string, own: number, name: string, other: number, atLeast: number) => ({
    measure,
    ours: perSecond(own),
    other: `${name} ${perSecond(other)}`,
    ratio: own / other,
    target: { atLeast },
  });
  return [
    row("Single appends, 16 clients, worker paused", single.ours, "Emmett", single.emmett, 2),
    row("The same", single.ours, "bare INSERTs", single.bare, 0.6),
    row("The same, all on one branch, none refused", single.oneBranch, "16 branches", single.ours, 0.8),
    row("Batches of 100", batched.ours, "bare multi-row INSERTs", batched.bare, 0.35),
  ];
};

export const appendsWithWorker: Group = async (scale) => {
  const server = await Server.start();
  await server.startWorker();
  const emmett = await openEmmett((await newDatabase()).url);
  const taskOf = await ownTasks(server);
  const lags: number[] = [];

  /** The rate that can be kept up: clients hold back while the worker is behind, and the clock runs until it is done. */
  async function ours(): Promise<number> {
    const start = performance.now();
    let [lag, worst, sent] = [0, 0, 0];
    const sending = rate(
      scale,
      1,
      async (client, texts) => {
        if (lag > HOLD_BACK_AT_MS) return sleep(LAG_POLL_MS);
        await server.append(taskOf(client), texts, sent);
        sent += 1;
      },
      15_000,
    )();
    let isSending = true;
    void sending.finally(() => (isSending = false));
    while (isSending || lag > 0) {
      await sleep(LAG_POLL_MS);
      lag = (await server.lagMs()) ?? 0;
      worst = Math.max(worst, lag);
    }
    lags.push(worst);
    return (sent * 1000) / (performance.now() - start);
  }
  const theirs = rate(scale, 1, (client, texts) => emmett.append(`task-${client}`, texts), 4000);
  const rates = await interleave({ ours, theirs }, { rounds: 3, warmUp: 1 });
  await Promise.all([server.close(), emmett.close()]);

  const lag = Math.max(...lags.slice(1));
  return [
    {
      measure: "Single appends, with the worker running",
      ours: perSecond(rates.ours),
      other: `Emmett ${perSecond(rates.theirs)}`,
      ratio: rates.ours / rates.theirs,
      target: { atLeast: 1 },
    },
    {
      measure: "The worker's worst lag meanwhile",
      ours: ms(lag),
      other: "2 s",
      ratio: lag / 2000,
      target: { atMost: 1 },
    },
  ];
};
