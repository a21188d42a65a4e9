import { type Job, jobKey } from "./jobs/job.ts";
import type { Logger } from "./logger.ts";
import type { JobSink } from "./scheduler.ts";

const MAX_BACKOFF_MS = 10 * 60_000;

/** Runs jobs in this process, one at a time, in place of a queue. A failed one comes back with a later sweep. */
export class LocalRunner implements JobSink {
  readonly #run: (job: Job) => Promise<Job[]>;
  readonly #log: Logger;
  readonly #waiting = new Map<string, Job>();
  readonly #failures = new Map<string, { count: number; retryAtMs: number }>();
  #draining: Promise<void> | undefined;
  #closed = false;

  /** `run` does one job, and gives those that follow from it. */
  constructor(run: (job: Job) => Promise<Job[]>, log: Logger) {
    this.#run = run;
    this.#log = log;
  }

  async add(jobs: Job[]): Promise<void> {
    for (const job of jobs) {
      const key = jobKey(job);
      if (Date.now() >= (this.#failures.get(key)?.retryAtMs ?? 0)) this.#waiting.set(key, job);
    }
    if (this.#waiting.size > 0) this.#draining ??= Promise.resolve().then(() => this.#drain());
  }

  async counts(): Promise<{ waiting: number; failed: number }> {
    return { waiting: this.#waiting.size, failed: this.#failures.size };
  }

  /** Lets the running job end. The rest are found again at the next start. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#draining;
  }

  async #drain(): Promise<void> {
    // A map's iterator also visits what is added on the way.
    for (const [key, job] of this.#waiting) {
      if (this.#closed) break;
      this.#waiting.delete(key);
      await this.#attempt(key, job);
    }
    this.#draining = undefined;
  }

  async #attempt(key: string, job: Job): Promise<void> {
    try {
      const following = await this.#run(job);
      this.#failures.delete(key);
      await this.add(following);
    } catch (error) {
      const count = (this.#failures.get(key)?.count ?? 0) + 1;
      this.#failures.set(key, { count, retryAtMs: Date.now() + Math.min(1000 * 2 ** count, MAX_BACKOFF_MS) });
      this.#log.error({ job, attempt: count, err: error }, "job failed");
    }
  }
}
