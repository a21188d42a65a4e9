import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { milliseconds } from "../measure.ts";
import { type Group, megabytes } from "../report.ts";
import { Scratch } from "../scratch.ts";
import { Server } from "../server.ts";
import { writeTranscript } from "../transcript.ts";

// Not `maxRSS`, which a process inherits from the one that started it.
const REPORT_PEAK = String.raw`const fs = require("node:fs");
const peakKib = () => /VmHWM:\s*(\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1];
process.on("exit", () => fs.writeFileSync("peak", String(peakKib() * 1024)));`;

export const largeImport: Group = async (scale) => {
  const server = await Server.start();
  const scratch = new Scratch(server.clientEnv);
  writeFileSync(path.join(scratch.root, "peak.cjs"), REPORT_PEAK);

  async function importing(size: number) {
    const { file, bytes } = writeTranscript(scratch.root, size * scale);
    const time = await milliseconds(() =>
      scratch.run(["import", file], { env: { NODE_OPTIONS: "--require ./peak.cjs" } }),
    )();
    rmSync(file);
    return { rate: (bytes / time) * 1000, peak: Number(readFileSync(path.join(scratch.root, "peak"), "utf8")) };
  }
  await importing(20e6);
  const [small, large] = [await importing(100e6), await importing(1e9)];
  scratch.close();
  await server.close();
  return [
    {
      measure: "Importing 1 GB",
      ours: `${megabytes(large.rate)}/s`,
      other: `100 MB ${megabytes(small.rate)}/s`,
      ratio: large.rate / small.rate,
      target: { atLeast: 0.8 },
    },
    {
      measure: "The CLI's peak memory meanwhile",
      ours: megabytes(large.peak),
      other: "250 MB",
      ratio: large.peak / 250e6,
      target: { atMost: 1 },
    },
  ];
};
