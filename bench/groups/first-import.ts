import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { Daemon } from "../daemon.ts";
import { interleave, median, milliseconds } from "../measure.ts";
import { type Group, megabytes, ms } from "../report.ts";
import { Scratch } from "../scratch.ts";
import { writeHistory } from "../working-day.ts";

const ONLY_PARSE = String.raw`for (const file of process.argv.slice(1))
  for (const line of require("node:fs").readFileSync(file, "utf8").split("\n")) try { line && JSON.parse(line) } catch {}`;

export const firstImport: Group = async (scale) => {
  const source = new Scratch();
  const files =
    namedTranscripts() ?? writeHistory(source.root, source.root, { files: 40 * scale, bytes: 35e6 * scale });
  const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
  const untilSearchable: number[] = [];
  async function importing(): Promise<number> {
    const scratch = new Scratch();
    const daemon = new Daemon(scratch);
    const time = await milliseconds(() => scratch.run(["import", ...files]))();
    untilSearchable.push(time + (await daemon.caughtUp()));
    scratch.close();
    return time;
  }
  const parsing = milliseconds(() => source.node(["-e", ONLY_PARSE, ...files]));
  const times = await interleave({ importing, parsing }, { rounds: 3, warmUp: 0 });
  source.close();

  const row = (measure: string, time: number, atMost: number) => ({
    measure,
    ours: ms(time),
    other: `only parsing them ${ms(times.parsing)}`,
    ratio: time / times.parsing,
    target: { atMost },
  });
  return [
    row(`Importing ${megabytes(bytes)} of transcripts into the embedded store`, times.importing, 8),
    row("The same, until all is searchable", median(untilSearchable), 16),
  ];
};

function namedTranscripts(): string[] | undefined {
  const folder = process.env.BENCH_TRANSCRIPTS;
  if (folder === undefined) return undefined;
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
  return names.map((name) => path.resolve(folder, name));
}

/** A heavy user's history, and a tenth of it. */
export const wholeHistory: Group = async (scale) => {
  const [small, large] = [await importHistory(scale / 10), await importHistory(scale)];
  const memory = (whose: string, own: number, other: number) => ({
    measure: `${whose} peak memory meanwhile`,
    ours: megabytes(own),
    other: `a tenth of it ${megabytes(other)}`,
    ratio: own / other,
    target: { atMost: 1.5 },
  });
  return [
    {
      measure: "`import --all` of 307 MB in 410 files, run again",
      ours: ms(large.againMs),
      other: `the first run ${ms(large.firstMs)}`,
      ratio: large.againMs / large.firstMs,
      target: { atMost: 0.1 },
    },
    { measure: "The daemon's processor time, until all is searchable", ours: `${large.daemonSeconds.toFixed(0)} s` },
    memory("The daemon's", large.daemonBytes, small.daemonBytes),
    memory("The CLI's", large.cliBytes, small.cliBytes),
  ];
};

async function importHistory(share: number) {
  const scratch = new Scratch();
  writeHistory(scratch.root, scratch.root, { files: 410 * share, bytes: 307e6 * share });
  const daemon = new Daemon(scratch);
  let cliBytes = 0;
  const firstMs = await milliseconds(() => (cliBytes = scratch.peakBytesOf(["import", "--all"])))();
  await daemon.caughtUp();
  const [daemonSeconds, daemonBytes] = [daemon.processorSeconds(), daemon.peakBytes()];
  const againMs = await milliseconds(() => scratch.run(["import", "--all"]))();
  scratch.close();
  return { firstMs, againMs, cliBytes, daemonSeconds, daemonBytes };
}
