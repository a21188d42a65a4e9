// Capture plus restore of the example agent, against JSON.stringify, SHA-256 and JSON.parse of the same data.
import { createHash } from "node:crypto";
import { Individual } from "@agent-continuity/client/sdk";
import { Learner } from "../examples/learning-agent/src/agent/learner.ts";
import { learnerProfile } from "../examples/learning-agent/src/agent/profile.ts";

const WARM_UP_ROUNDS = 5;
/** Each sample covers several calls, so that it pays for its own share of garbage collection. */
const CALLS_PER_SAMPLE = 5;

export interface SnapshotCost {
  snapshotBytes: number;
  plainBytes: number;
  /** Medians of CPU time, the collector's threads included. */
  codecMs: number;
  plainMs: number;
  /** The median of the rounds' ratios. The target is at most 4. */
  ratio: number;
}

/** The two take turns within one run, so that both meet the same machine. */
export function measureSnapshotCost(rounds = 21): SnapshotCost {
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
  const samples = Array.from({ length: WARM_UP_ROUNDS + rounds }, () => ({
    codecMs: cpuMs(codec),
    plainMs: cpuMs(plain),
  })).slice(WARM_UP_ROUNDS);

  return {
    snapshotBytes: individual.capture().bytes.length,
    plainBytes: Buffer.byteLength(JSON.stringify(plainData)),
    codecMs: median(samples.map(({ codecMs }) => codecMs)),
    plainMs: median(samples.map(({ plainMs }) => plainMs)),
    ratio: median(samples.map(({ codecMs, plainMs }) => codecMs / plainMs)),
  };
}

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

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}
