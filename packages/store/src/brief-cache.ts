import { LRUCache } from "lru-cache";

/** How long a change made through another server, such as a revoked token, may take to hold here. */
const TTL_MS = 2000;

/** Spares the database a query per request. Concurrent misses share one load, and a failure is not kept. */
export class BriefCache<T> {
  readonly #entries = new LRUCache<string, Promise<T>>({ max: 10_000, ttl: TTL_MS });
  readonly #load: (key: string) => Promise<T>;

  constructor(load: (key: string) => Promise<T>) {
    this.#load = load;
  }

  get(key = ""): Promise<T> {
    const known = this.#entries.get(key);
    if (known) return known;
    const loading = this.#load(key);
    this.#entries.set(key, loading);
    loading.catch(() => this.#entries.delete(key));
    return loading;
  }

  clear(): void {
    this.#entries.clear();
  }
}
