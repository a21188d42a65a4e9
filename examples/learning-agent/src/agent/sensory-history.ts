const CAPACITY = 10_000;

export interface Reading {
  cell: number;
  direction: number;
  hunger: number;
  scent: number;
}

/** The latest readings, in a ring. */
export class SensoryHistory {
  readings: Reading[] = [];
  recorded = 0;

  add(reading: Reading): void {
    this.readings[this.recorded % CAPACITY] = reading;
    this.recorded += 1;
  }
}
