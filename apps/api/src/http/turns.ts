interface Limits {
  perUser: number;
  total: number;
}

/** Lets only so many requests go on at once. The others wait, and one user's crowd never stands before another user. */
export class Turns {
  readonly #limits: Limits;
  readonly #running = new Map<string, number>();
  readonly #waiting = new Set<{ user: string; begin: () => void }>();
  #total = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Resolves when it is the user's turn. The function that it gives ends the turn. */
  take(user: string): Promise<() => void> {
    return new Promise((resolve) => {
      const end = () => {
        this.#count(user, -1);
        this.#admitWaiting(user);
      };
      this.#waiting.add({ user, begin: () => resolve(end) });
      this.#admitWaiting();
    });
  }

  #admitWaiting(justServed?: string): void {
    const waiting = [...this.#waiting].sort((a, b) => Number(a.user === justServed) - Number(b.user === justServed));
    for (const next of waiting) {
      if (this.#total >= this.#limits.total) return;
      if ((this.#running.get(next.user) ?? 0) >= this.#limits.perUser) continue;
      this.#waiting.delete(next);
      this.#count(next.user, 1);
      next.begin();
    }
  }

  #count(user: string, by: number): void {
    this.#running.set(user, (this.#running.get(user) ?? 0) + by);
    this.#total += by;
  }
}
