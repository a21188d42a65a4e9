import { ContinuityError } from "@agent-continuity/core/errors";

const MIB = 1024 * 1024;

/** `streams` are the replies without an end, and the uploads that wait on disk. `bodyBytes` are held in memory. */
export type Room = Record<"requests" | "streams" | "bodyBytes", number>;

export interface Capacity {
  whole: Room;
  /** What one user may take of it, with all of their tokens together. */
  share: Room;
}

const WHOLE: Room = { requests: 1024, streams: 512, bodyBytes: 256 * MIB };
export const SHARED: Capacity = { whole: WHOLE, share: { requests: 256, streams: 32, bodyBytes: 64 * MIB } };
export const FOR_ONE_USER: Capacity = { whole: WHOLE, share: WHOLE };

const NOUNS: Record<keyof Room, string> = {
  requests: "requests",
  streams: "streams and uploads",
  bodyBytes: "bytes of requests",
};

/** Counts what is being served, so that overload is a quick refusal and not an ever longer queue. */
export class Load {
  readonly #capacity: Capacity;
  readonly #whole = emptyRoom();
  readonly #shares = new Map<string, Room>();

  constructor(capacity: Capacity) {
    this.#capacity = capacity;
  }

  get requests(): number {
    return this.#whole.requests;
  }

  /** Takes room, or throws `rate_limited` or `overloaded`. The function that it gives frees the room. */
  admit(user: string, kind: keyof Room, amount = 1): () => void {
    const share = this.#shares.get(user) ?? emptyRoom();
    const hint = "Try again in a second.";
    if (this.#whole[kind] + amount > this.#capacity.whole[kind]) {
      throw new ContinuityError("overloaded", "The server is too busy.", { hint });
    }
    if (share[kind] + amount > this.#capacity.share[kind]) {
      const message = `One user may have ${this.#capacity.share[kind]} ${NOUNS[kind]} in hand, and this would be more.`;
      throw new ContinuityError("rate_limited", message, { hint });
    }
    const change = (by: number) => {
      share[kind] += by;
      this.#whole[kind] += by;
    };
    this.#shares.set(user, share);
    change(amount);
    return () => change(-amount);
  }
}

function emptyRoom(): Room {
  return { requests: 0, streams: 0, bodyBytes: 0 };
}
