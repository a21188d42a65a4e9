import { createHash } from "node:crypto";

/** Seeded choices. Each actor has dice of its own, so that its choices do not depend on how the others are scheduled. */
export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  for(actor: string): Dice {
    return new Dice(`${this.#seed}/${actor}`);
  }

  /** From `min` to `max`, both included. */
  between(min: number, max: number): number {
    return min + (this.#next().readUInt32BE() % (max - min + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]!);
  }

  id(prefix: string): string {
    return `${prefix}_${this.#next().toString("hex", 0, 16)}`;
  }

  #next(): Buffer {
    return createHash("sha256")
      .update(`${this.#seed} ${this.#throws++}`)
      .digest();
  }
}
