export type Sample = () => Promise<number>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** Each side's median. The sides take turns, so that all meet the same machine, and the warm-up is not counted. */
export async function interleave<Side extends string>(
  sides: Record<Side, Sample>,
  { rounds, warmUp }: { rounds: number; warmUp: number },
): Promise<Record<Side, number>> {
  const turns = Object.entries<Sample>(sides).map(([side, sample]) => ({ side, sample, values: [] as number[] }));
  for (let round = -warmUp; round < rounds; round++) {
    for (const { sample, values } of round % 2 === 0 ? turns : turns.toReversed()) {
      const value = await sample();
      if (round >= 0) values.push(value);
    }
  }
  return Object.fromEntries(turns.map(({ side, values }) => [side, median(values)])) as Record<Side, number>;
}

export function milliseconds(work: () => unknown): Sample {
  return async () => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
}

/** Events a second, from clients that each send their next request as soon as the last is answered. */
export function throughput(
  load: { clients: number; eventsEach: number; ms: number },
  send: (client: number) => Promise<unknown>,
): Sample {
  return async () => {
    const start = performance.now();
    let requests = 0;
    const run = async (_: unknown, client: number) => {
      for (; performance.now() - start < load.ms; requests++) await send(client);
    };
    await Promise.all(Array.from({ length: load.clients }, run));
    return (requests * load.eventsEach * 1000) / (performance.now() - start);
  };
}

/** Does `work` for each number below `count`, a few at a time. */
export async function inParallel<T>(count: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  let next = 0;
  const run = async () => {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  };
  await Promise.all(Array.from({ length: 8 }, run));
  return results;
}
