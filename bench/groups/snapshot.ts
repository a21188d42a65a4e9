// Capture plus restore of the example agent, against JSON.stringify, SHA-256 and JSON.parse of the same data.
import { createHash } from "node:crypto";
import { Individual } from "@agent-continuity/client/sdk";
import { Learner } from "../../examples/learning-agent/src/agent/learner.ts";
import { learnerProfile } from "../../examples/learning-agent/src/agent/profile.ts";
import { interleave } from "../measure.ts";
import { type Group, megabytes, ms } from "../report.ts";

/** Each sample covers several calls, so that it pays for its own share of garbage collection. */
const CALLS_PER_SAMPLE = 5;

export const snapshot: Group = async () => {
  const profile = learnerProfile("benchmark");
  const individual = new Individual(profile, new Learner("founder", 1n));
  const plainData: unknown = JSON.parse(JSON.stringify(individual.state, asPlainData));

  const codec = (): void => {
    const { bytes, sha256 } = individual.capture();
    Individual.restore(profile, bytes, sha256);
  };
  const plain = (): void => {
    const text = JSON.stringify(plainData);
    createHash("sha256").update(text).digest("hex");
    JSON.parse(text);
  };
  const times = await interleave(
    { codec: async () => cpuMs(codec), plain: async () => cpuMs(plain) },
    { rounds: 21, warmUp: 5 },
  );
  const measure = `Capture and restore of a ${megabytes(individual.capture().bytes.length)} snapshot`;
  const other = `stringify, SHA-256 and parse ${ms(times.plain)}`;
  return [{ measure, ours: ms(times.codec), other, ratio: times.codec / times.plain, target: { atMost: 4 } }];
};

/** Done once and not timed, so that the plain side pays nothing for what JSON cannot hold. */
function asPlainData(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Int8Array) return [...value];
  return typeof value === "bigint" ? String(value) : value;
}

function cpuMs(work: () => void): number {
  const before = process.cpuUsage();
  for (let call = 0; call < CALLS_PER_SAMPLE; call++) work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / CALLS_PER_SAMPLE;
}
