import { rmSync } from "node:fs";
import { milliseconds } from "../measure.ts";
import { type Group, megabytes } from "../report.ts";
import { Scratch } from "../scratch.ts";
import { Server } from "../server.ts";
import { writeTranscript } from "../transcript.ts";

export const largeImport: Group = async (scale) => {
  const server = await Server.start();
  const scratch = new Scratch(server.clientEnv);

  async function importing(size: number) {
    const { file, bytes } = writeTranscript(scratch.root, size * scale);
    let peak = 0;
    const time = await milliseconds(() => (peak = scratch.peakBytesOf(["import", file])))();
    rmSync(file);
    return { rate: (bytes / time) * 1000, peak };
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
