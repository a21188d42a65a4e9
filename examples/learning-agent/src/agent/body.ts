import type { Generator } from "./generator.ts";
import { DIRECTIONS, neighbour, yieldOf } from "./world.ts";

const STARTING_ENERGY = 100;
const MOVE_COST = 2;
const REPAIR_COST = 3;
const WEAR_LIMIT = 18;

export const HUNGER_LEVELS = 3;

export class Body {
  cell: number;
  /** `energy` always equals the starting energy, plus `gained`, less `spent`. */
  resources = { energy: STARTING_ENERGY, gained: 0, spent: 0 };
  wear = 0;
  /** Quarter turns by which a worn drive veers. The learner cannot sense this, and has to work it out. */
  skew = 0;

  constructor(cell: number) {
    this.cell = cell;
  }

  get hunger(): number {
    if (this.resources.energy >= STARTING_ENERGY) return 0;
    return this.resources.energy >= STARTING_ENERGY * 0.8 ? 1 : 2;
  }

  /** Returns the change in energy. */
  move(direction: number): number {
    this.cell = neighbour(this.cell, (direction + this.skew) % DIRECTIONS.length);
    return this.book(yieldOf(this.cell) - MOVE_COST);
  }

  age(generator: Generator): void {
    this.wear += 1 + generator.below(2);
    if (this.wear >= WEAR_LIMIT && this.skew === 0) this.skew = 1 + generator.below(DIRECTIONS.length - 1);
  }

  /** Turns the drive back by a quarter. Returns the change in energy. */
  adjust(): number {
    this.skew = (this.skew + DIRECTIONS.length - 1) % DIRECTIONS.length;
    this.wear = 0;
    return this.book(-REPAIR_COST);
  }

  private book(change: number): number {
    this.resources.energy += change;
    this.resources[change > 0 ? "gained" : "spent"] += Math.abs(change);
    return change;
  }
}
