import { Body, HUNGER_LEVELS } from "./body.ts";
import { Clock } from "./clock.ts";
import { Generator } from "./generator.ts";
import { QTable } from "./q-table.ts";
import { Recovery } from "./recovery.ts";
import { SensoryHistory } from "./sensory-history.ts";
import { TransitionModel } from "./transition-model.ts";
import { CELLS, DIRECTIONS, scentAt } from "./world.ts";

const EXPLORE_ONE_IN = 4;
const REPLAYS_PER_TURN = 16;
const NURSERY_MOVES = 160_000;

export interface Move {
  action: string;
  reward: number;
}

/** A forager that learns from its moves, and from replaying remembered ones against its model of the world. */
export class Learner {
  name: string;
  generator: Generator;
  body: Body;
  clock: Clock = new Clock();
  table: QTable = new QTable();
  model: TransitionModel = new TransitionModel();
  history: SensoryHistory = new SensoryHistory();
  recovery: Recovery | null = null;

  /** It reaches turn 0 with the experience of a nursery, where it makes random moves in bodies that never wear. */
  constructor(name: string, seed: bigint) {
    this.name = name;
    this.generator = new Generator(seed);
    this.body = new Body(0);
    for (let move = 0; move < NURSERY_MOVES; move++) {
      this.try(this.generator.below(DIRECTIONS.length), this.generator.below(HUNGER_LEVELS));
      this.body = new Body(this.generator.below(CELLS));
    }
  }

  step(): Move {
    const move = this.recovery ? this.recover(this.recovery) : this.forage();
    for (let replay = 0; replay < REPLAYS_PER_TURN; replay++) this.replay();
    this.clock.turn += 1;
    return move;
  }

  private forage(): Move {
    const { hunger, cell } = this.body;
    const explores = this.generator.below(EXPLORE_ONE_IN) === 0;
    const direction = explores ? this.generator.below(DIRECTIONS.length) : this.table.bestDirection(hunger, cell);
    const reward = this.try(direction, hunger);
    this.body.age(this.generator);
    return { action: DIRECTIONS[direction] ?? "", reward };
  }

  /** Learns from a move, unless it ends somewhere unexpected: then the fault is the body's, not the model's. */
  private try(direction: number, hunger: number): number {
    const { cell } = this.body;
    const reading = { cell, direction, hunger, scent: scentAt(cell) };
    this.history.add(reading);
    const expected = this.model.predict(cell, direction);
    const reward = this.body.move(direction);
    if (expected && expected.next !== this.body.cell) this.recovery = new Recovery(reading);
    else this.table.learn(hunger, cell, direction, this.model.record(cell, direction, this.body.cell, reward));
    return reward;
  }

  private recover(recovery: Recovery): Move {
    const action = recovery.phase;
    const reward = recovery.advance(this.body, this.model);
    if (recovery.phase === "done") this.recovery = null;
    return { action, reward };
  }

  private replay(): void {
    const { readings } = this.history;
    const reading = readings.length > 0 ? readings[this.generator.below(readings.length)] : undefined;
    const outcome = reading && this.model.predict(reading.cell, reading.direction);
    if (outcome) this.table.learn(reading.hunger, reading.cell, reading.direction, outcome);
  }
}
