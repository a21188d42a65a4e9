import assert from "node:assert/strict";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon } from "../daemon.ts";
import { interleave, milliseconds } from "../measure.ts";
import { type Group, ms, type Row } from "../report.ts";
import { Scratch } from "../scratch.ts";
import { writeHistory } from "../working-day.ts";

const PAUSE_MS = 200;

/** `list` and `resume` as whole processes, while the embedded store does bulk work. */
export const busy: Group = async (scale) => {
  const [first, second] = [await reader(), await reader()];
  writeHistory(first.scratch.root, first.scratch.root, { files: 60 * scale, bytes: 50e6 * scale });
  const backup = path.join(first.scratch.root, "backup.jsonl.gz");
  const rows = [await first.during("an import of 50 MB", first.run(["import", "--all"]))];
  rows.push(await first.during("its indexing", first.daemon.caughtUp()));
  first.scratch.run(["backup", "--output", backup]);
  first.scratch.run(["daemon", "stop"]);
  rows.push(await second.during("its restore", second.run(["restore", backup])));
  rows.push(await second.during("its rebuild", second.run(["admin", "rebuild"])));
  for (const { scratch } of [first, second]) scratch.close();
  return rows;
};

async function reader() {
  const scratch = new Scratch();
  const files = writeHistory(path.join(scratch.root, "other"), scratch.root, { files: 1, bytes: 300e3 });
  const [imported] = scratch.json<{ sessions: { session_id: string }[] }>(["import", ...files]).sessions;
  const reads = {
    list: milliseconds(() => scratch.run(["list"])),
    resume: milliseconds(() => scratch.run(["resume", imported?.session_id ?? ""])),
  };
  const daemon = new Daemon(scratch);
  await daemon.caughtUp();
  const idle = await interleave(reads, { rounds: 7, warmUp: 3 });

  async function run(args: string[]): Promise<void> {
    const work = scratch.start(args);
    work.stdout.resume();
    work.stderr.pipe(process.stderr);
    assert.deepEqual(await once(work, "close"), [0, null]);
  }

  async function during(what: string, work: Promise<unknown>): Promise<Row> {
    const progress = { hasEnded: false };
    const ended = work.finally(() => (progress.hasEnded = true));
    const samples: { time: number; idle: number }[] = [];
    while (!progress.hasEnded) {
      for (const name of ["list", "resume"] as const) {
        await sleep(PAUSE_MS);
        samples.push({ time: await reads[name](), idle: idle[name] });
      }
    }
    await ended;
    // The slowest, since a read that waits for all of the work is only one sample.
    const worst = samples.reduce((one, other) => (one.time / one.idle > other.time / other.idle ? one : other));
    return {
      measure: `The slowest \`list\` or \`resume\` during ${what}`,
      ours: ms(worst.time),
      other: `idle ${ms(worst.idle)}`,
      ratio: worst.time / worst.idle,
      target: { atMost: 5 },
    };
  }
  return { scratch, daemon, run, during };
}
