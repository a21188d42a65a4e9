import { type Job, jobKey } from "./jobs/job.ts";
import type { Logger } from "./logger.ts";
import type { JobSink } from "./scheduler.ts";

/** One can compute while the other waits for the database. */
const AT_ONCE = 2;
const MAX_BACKOFF_MS = 10 * 60_000;

/** Runs jobs in this process, in place of a queue. A failed one comes back with a later sweep. */
export class LocalRunner implements JobSink {
  readonly #run: (job: Job) => Promise<Job[]>;
  readonly #log: Logger;
  readonly #waiting = new Map<string, Job>();
  readonly #failures = new Map<string, { count: number; retryAtMs: number }>();
  readonly #running = new Map<string, Promise<void>>();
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
    this.#startWaiting();
  }

  get hasBacklog(): boolean {
    return this.#waiting.size > 0;
  }

  async counts(): Promise<{ waiting: number; failed: number }> {
    return { waiting: this.#waiting.size, failed: this.#failures.size };
  }

  /** Lets the running jobs end. The rest are found again at the next start. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#running.values());
  }

  #startWaiting(): void {
    for (const [key, job] of this.#waiting) {
      if (this.#closed || this.#running.size === AT_ONCE) return;
      if (this.#running.has(key)) continue;
      this.#waiting.delete(key);
      const attempt = Promise.resolve().then(async () => {
        await this.#attempt(key, job);
        this.#running.delete(key);
        this.#startWaiting();
      });
      this.#running.set(key, attempt);
    }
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
