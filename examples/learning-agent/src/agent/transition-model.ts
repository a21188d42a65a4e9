import { DIRECTIONS } from "./world.ts";

export interface Outcome {
  next: number;
  reward: number;
  visits: number;
}

/** Where each move has been seen to lead. */
export class TransitionModel {
  outcomes: Map<number, Outcome> = new Map();

  predict(cell: number, direction: number): Outcome | undefined {
    return this.outcomes.get(cell * DIRECTIONS.length + direction);
  }

  record(cell: number, direction: number, next: number, reward: number): Outcome {
    const outcome = { next, reward, visits: (this.predict(cell, direction)?.visits ?? 0) + 1 };
    this.outcomes.set(cell * DIRECTIONS.length + direction, outcome);
    return outcome;
  }
}
