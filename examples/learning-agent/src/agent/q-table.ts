import { HUNGER_LEVELS } from "./body.ts";
import { CELLS, DIRECTIONS } from "./world.ts";

const ENTRIES = HUNGER_LEVELS * CELLS * DIRECTIONS.length;
const REWARD_SCALE = 1000;
/** The learning rate is one over this. */
const STEP_DIVISOR = 8;

/** Q-learning in whole numbers, so that it runs alike on every machine. */
export class QTable {
  values: number[] = Array.from({ length: ENTRIES }, () => 0);
  /** What each division left over. It is carried into the next update, so small errors still add up to learning. */
  remainders: Int8Array = new Int8Array(ENTRIES);

  bestDirection(hunger: number, cell: number): number {
    const row = this.row(hunger, cell);
    return row.indexOf(Math.max(...row));
  }

  learn(hunger: number, cell: number, direction: number, outcome: { next: number; reward: number }): void {
    const entry = firstEntry(hunger, cell) + direction;
    const future = Math.floor((Math.max(...this.row(hunger, outcome.next)) * 9) / 10);
    const target = outcome.reward * (hunger + 1) * REWARD_SCALE + future;
    const value = this.values[entry] ?? 0;
    const error = target - value + (this.remainders[entry] ?? 0);
    const change = Math.floor(error / STEP_DIVISOR);
    this.values[entry] = value + change;
    this.remainders[entry] = error - change * STEP_DIVISOR;
  }

  total(): number {
    return this.values.reduce((sum, value) => sum + value, 0);
  }

  private row(hunger: number, cell: number): number[] {
    const first = firstEntry(hunger, cell);
    return this.values.slice(first, first + DIRECTIONS.length);
  }
}

function firstEntry(hunger: number, cell: number): number {
  return (hunger * CELLS + cell) * DIRECTIONS.length;
}
