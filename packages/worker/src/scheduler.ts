import { setTimeout as sleep } from "node:timers/promises";
import type { BranchRef, Store } from "@agent-continuity/store/store";
import { type Job, jobAfterAppend, jobKey } from "./jobs/job.ts";
import { overdueJobs } from "./jobs/sweep.ts";
import type { Logger } from "./logger.ts";
import { repeat } from "./repeat.ts";

/** Where jobs go to be run. Adding one that is already waiting changes nothing. */
export interface JobSink {
  add(jobs: Job[]): Promise<void>;
}

const NUDGE_MS = 250;
const LULL_MS = 400;
const LULL_POLL_MS = 50;
const MAX_WAIT_FOR_LULL_MS = 2000;
const SWEEP_MS = 5000;
const RETENTION_MS = 60_000;

/** Gathers the branches that were written to, so that an append never waits for a queue and a burst makes one job. */
export class Nudges {
  readonly #branches = new Map<string, BranchRef>();

  #lastWriteMs = -Infinity;

  readonly note = (branch: BranchRef): void => {
    this.#branches.set(jobKey(jobAfterAppend(branch)), branch);
    this.#lastWriteMs = performance.now();
  };

  /** Waits for a pause in the writes, though not for long. Someone waits for an import, and nobody for a job. */
  async lull(): Promise<void> {
    const giveUpMs = performance.now() + MAX_WAIT_FOR_LULL_MS;
    while (performance.now() < Math.min(this.#lastWriteMs + LULL_MS, giveUpMs)) await sleep(LULL_POLL_MS);
  }

  /** Passes them on until the function that it gives is called. A nudge that is lost is made up for by the sweep. */
  sendTo(sink: JobSink, log: Logger): () => Promise<void> {
    return repeat("nudge", NUDGE_MS, log, async () => {
      const jobs = [...this.#branches.values()].map(jobAfterAppend);
      this.#branches.clear();
      if (jobs.length > 0) await sink.add(jobs);
    });
  }
}

/** Sweeps and retains on timers of this process, which a flushed Redis cannot lose. Gives a function that stops them. */
export function scheduleJobs(store: Store, sink: JobSink, log: Logger, firstPauseMs = 0): () => Promise<void> {
  const stops = [
    repeat("sweep", SWEEP_MS, log, async () => sink.add(await overdueJobs(store)), firstPauseMs),
    repeat("retention", RETENTION_MS, log, () => sink.add([{ kind: "retain" }]), firstPauseMs),
  ];
  return async () => {
    await Promise.all(stops.map((stop) => stop()));
  };
}
