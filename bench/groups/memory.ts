// A team's history grows by more days, and so the day and the file that are asked about stay the same size.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { blockKeys } from "@agent-continuity/core/blame/keys";
import { inParallel, interleave, milliseconds } from "../measure.ts";
import { type Group, ms, type Row } from "../report.ts";
import { Server } from "../server.ts";

const SESSIONS_A_DAY = 50;
const SESSIONS_ON_THE_FILE = 20;
const DAY_MS = 86_400_000;
const FILE = "src/cart/index.ts";

export const memory: Group = async (scale) => {
  const startMs = Date.now();
  const [few, many] = [await serverWith(1000 * scale, startMs), await serverWith(10_000 * scale, startMs)];
  const blocks = blockKeys(Array.from({ length: SESSIONS_ON_THE_FILE }, (_, index) => codeOf(index)).join(""));
  const since = new Date(startMs - DAY_MS).toISOString();
  const requests = {
    "The store's part of `blame`": async (server: Server) => {
      const request = { project: "default", paths: [FILE], blocks };
      const { edits } = await server.call<{ edits: unknown[] }>("/v1/edits/find", request);
      assert.equal(edits.length, SESSIONS_ON_THE_FILE);
    },
    "`activity` for a day": async (server: Server) => {
      const { sessions } = await server.call<{ sessions: unknown[] }>(`/v1/activity?since=${since}`);
      assert.equal(sessions.length, SESSIONS_A_DAY);
    },
  };

  const rows: Row[] = [];
  for (const [name, request] of Object.entries(requests)) {
    const sides = { few: milliseconds(() => request(few)), many: milliseconds(() => request(many)) };
    const times = await interleave(sides, { rounds: 21, warmUp: 5 });
    rows.push({
      measure: `${name} with 10,000 sessions`,
      ours: ms(times.many),
      other: `1,000 sessions ${ms(times.few)}`,
      ratio: times.many / times.few,
      target: { atMost: 2 },
    });
  }
  await Promise.all([few.close(), many.close()]);
  return rows;
};

function codeOf(index: number): string {
  return `export function total${index}(items) {\n  const rate = rates[${index}];\n  return sum(items) * rate;\n}\n`;
}

/** All sessions are of one project, and each edits a file with the same name. */
async function serverWith(count: number, startMs: number): Promise<Server> {
  const server = await Server.start();
  await server.startWorker();
  await inParallel(count, async (index) => {
    const at = new Date(startMs - ((index + 0.5) * DAY_MS) / SESSIONS_A_DAY).toISOString();
    const { session_id } = await server.call<{ session_id: string }>("/v1/sessions", { title: "A task", at });
    const runs = `/v1/sessions/${session_id}/runs`;
    const { run_id } = await server.call<{ run_id: string }>(runs, { agent: "claude", at });
    const file_path = index < SESSIONS_ON_THE_FILE ? FILE : `src/part${index}/index.ts`;
    const facts = [
      { type: "message.user", text: `Add the total for rate ${index}.` },
      {
        type: "tool.called",
        name: "Edit",
        input: { file_path, old_string: "// Totals\n", new_string: `// Totals\n${codeOf(index)}` },
      },
      { type: "tool.returned", output: "Done." },
      { type: "usage.reported", input_tokens: 900, output_tokens: 80, cache_read_tokens: 0, cache_write_tokens: 0 },
      { type: "run.finished", status: "completed" },
    ];
    const events = facts.map((fact) => ({ event_id: `evt_${randomUUID().replaceAll("-", "")}`, at, ...fact }));
    await server.call(`${runs}/${run_id}/events`, { events });
  });
  await server.settle();
  return server;
}
