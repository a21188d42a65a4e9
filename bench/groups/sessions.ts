import assert from "node:assert/strict";
import { inParallel, interleave, milliseconds } from "../measure.ts";
import { type Group, ms, type Row } from "../report.ts";
import { Server } from "../server.ts";
import { QUERIES } from "./history.ts";

const MESSAGES_EACH = 4;

export const sessions: Group = async (scale) => {
  const [few, many] = [await serverWith(1000 * scale), await serverWith(10_000 * scale)];
  const paths = {
    "`list`": ["/v1/sessions"],
    "`search`": QUERIES.map((query) => `/v1/search?query=${encodeURIComponent(query)}`),
  };

  const rows: Row[] = [];
  for (const [name, requests] of Object.entries(paths)) {
    const on = (server: Server) =>
      milliseconds(async () => {
        const replies = [];
        for (const path of requests) replies.push(await server.call<{ sessions?: unknown[]; hits?: unknown[] }>(path));
        assert.ok(replies.some((reply) => (reply.sessions ?? reply.hits)?.length));
      });
    const times = await interleave({ few: on(few), many: on(many) }, { rounds: 21, warmUp: 5 });
    const each = (total: number) => ms(total / requests.length);
    rows.push({
      measure: `${name} with 10,000 sessions`,
      ours: each(times.many),
      other: `1,000 sessions ${each(times.few)}`,
      ratio: times.many / times.few,
      target: { atMost: 2 },
    });
  }
  await Promise.all([few.close(), many.close()]);
  return rows;
};

async function serverWith(count: number): Promise<Server> {
  const server = await Server.start();
  await server.startWorker();
  await inParallel(count, async () => server.fill(await server.startTask(), MESSAGES_EACH));
  await server.settle();
  return server;
}
