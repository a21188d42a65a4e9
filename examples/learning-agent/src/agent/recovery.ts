import type { Body } from "./body.ts";
import type { Reading } from "./sensory-history.ts";
import type { TransitionModel } from "./transition-model.ts";
import { DIRECTIONS } from "./world.ts";

export const PHASES = ["diagnose", "repair", "confirm", "done"] as const;

/** Finds out how far the drive veers, turns it back a quarter each turn, and checks the result. */
export class Recovery {
  phase: (typeof PHASES)[number] = "diagnose";
  adjustmentsLeft = 0;
  /** The reading that started it: the very object that the history holds. */
  trigger: Reading;

  constructor(trigger: Reading) {
    this.trigger = trigger;
  }

  /** Takes one turn, and returns its reward. */
  advance(body: Body, model: TransitionModel): number {
    if (this.phase === "repair") {
      this.adjustmentsLeft -= 1;
      if (this.adjustmentsLeft === 0) this.phase = "confirm";
      return body.adjust();
    }
    const from = body.cell;
    const intended = this.trigger.direction;
    const reward = body.move(intended);
    const actual = DIRECTIONS.findIndex((_, direction) => model.predict(from, direction)?.next === body.cell);
    // A move that the model has never seen tells nothing, so the next turn tries again.
    if (actual >= 0) {
      this.adjustmentsLeft = (actual - intended + DIRECTIONS.length) % DIRECTIONS.length;
      this.phase = this.adjustmentsLeft === 0 ? "done" : "repair";
    }
    return reward;
  }
}
