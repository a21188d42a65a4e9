const LIFESPAN_TURNS = 37;

export class Clock {
  turn = 0;

  get expired(): boolean {
    return this.turn >= LIFESPAN_TURNS;
  }
}
