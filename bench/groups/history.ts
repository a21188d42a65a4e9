import assert from "node:assert/strict";
import type pg from "pg";
import { interleave, milliseconds } from "../measure.ts";
import { type Group, ms, type Row } from "../report.ts";
import { Server, type Task } from "../server.ts";
import { nextText, wordOfRank } from "../text.ts";

const FORKS = 50;

/** From words that most messages have to words that few have. */
export const QUERIES: string[] = [
  [16, 21],
  [30, 100],
  [45, 300, 900],
  [200, 2000],
  [70, 5000],
  [9000],
  [120, 700, 15_000],
  [18, 25, 40, 400],
].map((ranks) => ranks.map(wordOfRank).join(" "));

export const history: Group = async (scale) => {
  const server = await Server.start();
  await server.startWorker();
  const filled = async (messages: number) => server.fill(await server.startTask(), messages * scale);
  const [short, middling, long] = [await filled(1000), await filled(10_000), await filled(100_000)];
  let deep = await server.startTask();
  for (let depth = 0; depth < FORKS; depth++) {
    await server.call(`${deep.path}/branches`, { name: `depth-${depth}` });
    deep = await server.fill(await server.startTask(deep.path), 1000 / FORKS);
  }
  await indexWithTsvector(server.database.pool, long);
  await server.settle();

  let forks = 0;
  const operations: Record<string, (task: Task) => Promise<unknown>> = {
    "`resume`": ({ path }) => server.call(`${path}/resume`),
    Append: (task) => server.append(task, [nextText()]),
    Fork: ({ path }) => server.call(`${path}/branches`, { name: `fork-${forks++}`, switch: false }),
  };
  const rows = await expandRows(server, middling, long);
  for (const [name, operate] of Object.entries(operations)) {
    const on = (task: Task) => milliseconds(() => operate(task));
    const times = await interleave(
      { short: on(short), "at 100,000 events": on(long), "50 forks deep": on(deep) },
      { rounds: 101, warmUp: 30 },
    );
    for (const side of ["at 100,000 events", "50 forks deep"] as const) {
      rows.push({
        measure: `${name} ${side}`,
        ours: ms(times[side]),
        other: `1,000 events ${ms(times.short)}`,
        ratio: times[side] / times.short,
        target: { atMost: 1.5 },
      });
    }
  }
  await server.close();
  return rows;
};

async function indexWithTsvector(pool: pg.Pool, { path }: Task): Promise<void> {
  await pool.query(
    "create table documents (text text, terms tsvector generated always as (to_tsvector('english', text)) stored)",
  );
  const copy =
    "insert into documents select body::json ->> 'text' from events where session_id = $1 and type like 'message.%'";
  await pool.query(copy, [path.split("/").at(-1)]);
  await pool.query("create index on documents using gin (terms)");
}

async function expandRows(server: Server, middling: Task, long: Task): Promise<Row[]> {
  const overQueries = (ask: (query: string) => Promise<unknown[]>) =>
    milliseconds(async () => {
      for (const query of QUERIES) assert.notEqual((await ask(query)).length, 0, query);
    });
  const expand = ({ path }: Task) =>
    overQueries(
      async (query) =>
        (await server.call<{ items: unknown[] }>(`${path}/expand?query=${encodeURIComponent(query)}`)).items,
    );
  const ranked =
    "select text from documents, to_tsquery('english', $1) as query where terms @@ query order by ts_rank(terms, query) desc limit 20";
  const gin = overQueries(
    async (query) => (await server.database.pool.query(ranked, [query.replaceAll(" ", " | ")])).rows,
  );

  const times = await interleave({ long: expand(long), middling: expand(middling), gin }, { rounds: 5, warmUp: 1 });
  const each = (total: number) => ms(total / QUERIES.length);
  return [
    {
      measure: "`expand` at 100,000 events",
      ours: each(times.long),
      other: `10,000 events ${each(times.middling)}`,
      ratio: times.long / times.middling,
      target: { atMost: 3 },
    },
    {
      measure: "The same",
      ours: each(times.long),
      other: `GIN with ts_rank ${each(times.gin)}`,
      ratio: times.long / times.gin,
      target: { atMost: 1 },
    },
  ];
}
