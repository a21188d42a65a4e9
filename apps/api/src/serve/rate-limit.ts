import { ContinuityError } from "@agent-continuity/core/errors";

/** A token bucket for each key. It holds one second's worth of requests, and fills at the same rate. */
export class RateLimit {
  readonly #perSecond: number;
  readonly #buckets = new Map<string, { requests: number; atMs: number }>();

  /** With 0 there is no limit. */
  constructor(perSecond: number) {
    this.#perSecond = perSecond;
  }

  /** Counts a request, or throws `rate_limited`. */
  take(key: string, nowMs: number = performance.now()): void {
    if (this.#perSecond === 0) return;
    const bucket = this.#buckets.get(key) ?? { requests: this.#perSecond, atMs: nowMs };
    const requests = Math.min(this.#perSecond, bucket.requests + ((nowMs - bucket.atMs) / 1000) * this.#perSecond);
    if (requests < 1) {
      throw new ContinuityError(
        "rate_limited",
        `This token is over the limit of ${this.#perSecond} requests a second.`,
        {
          hint: "Try again in a second, or send more events in each request.",
        },
      );
    }
    this.#buckets.set(key, { requests: requests - 1, atMs: nowMs });
  }
}
