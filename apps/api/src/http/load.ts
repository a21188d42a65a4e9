import { ContinuityError } from "@agent-continuity/core/errors";

export interface Capacity {
  requests: number;
  bodyBytes: number;
}

/** Counts what is being served, so that overload is a quick refusal and not an ever longer queue. */
export class Load {
  readonly #capacity: Capacity;
  #requests = 0;
  #bodyBytes = 0;

  constructor(capacity: Capacity = { requests: 1024, bodyBytes: 256 * 1024 * 1024 }) {
    this.#capacity = capacity;
  }

  get requests(): number {
    return this.#requests;
  }

  /** Takes room for one request, or throws `overloaded`. The function that it gives frees the room. */
  admit(bodyBytes: number): () => void {
    if (this.#requests >= this.#capacity.requests || this.#bodyBytes + bodyBytes > this.#capacity.bodyBytes) {
      throw new ContinuityError("overloaded", "The server is too busy.", { hint: "Try again in a second." });
    }
    this.#requests++;
    this.#bodyBytes += bodyBytes;
    return () => {
      this.#requests--;
      this.#bodyBytes -= bodyBytes;
    };
  }
}
