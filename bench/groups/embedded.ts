import { execFileSync } from "node:child_process";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@agent-continuity/client/client";
import { newId } from "@agent-continuity/client/new-id";
import { interleave, milliseconds, throughput } from "../measure.ts";
import { type Group, megabytes, ms, perSecond } from "../report.ts";
import { Scratch } from "../scratch.ts";
import { nextText } from "../text.ts";

export const embedded: Group = async (scale) => {
  const scratch = new Scratch();
  const starts = await interleave(
    {
      async first() {
        const fresh = new Scratch();
        return milliseconds(() => fresh.run(["list"]))().finally(() => fresh.close());
      },
    },
    { rounds: 3, warmUp: 1 },
  );

  const client = connect({ home: path.join(scratch.root, ".agents/data/agent-continuity"), local: true });
  const { session_id } = await client.createSession({ title: "A task" });
  const { run_id } = await client.beginRun({ session_id, agent: "bench" });
  await sleep(15_000 * scale);
  const { pid } = scratch.json<{ pid: number }>(["daemon", "status"]);
  const idleBytes = 1024 * Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)]));

  const append = () =>
    client.appendEvents({
      session_id,
      run_id,
      events: [{ event_id: newId("evt"), type: "message.user", text: nextText() }],
    });
  const rateOf = (clients: number) => throughput({ clients, eventsEach: 1, ms: 2000 * scale }, append);
  const rates = await interleave({ one: rateOf(1), many: rateOf(16) }, { rounds: 3, warmUp: 1 });

  scratch.close();
  return [
    {
      measure: "Embedded: first start",
      ours: ms(starts.first),
      other: "5 s",
      ratio: starts.first / 5000,
      target: { atMost: 1 },
    },
    { measure: "Embedded: idle memory", ours: megabytes(idleBytes) },
    { measure: "Embedded: single appends, 1 client", ours: perSecond(rates.one) },
    { measure: "Embedded: single appends, 16 clients", ours: perSecond(rates.many) },
  ];
};
