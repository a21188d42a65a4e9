/** Things by how much and how lately they were used, the hottest first. Whole numbers, so every machine agrees. */
export type Heat = [thing: string, heat: number][];

/** What one deliberate use adds. */
export const USE = 1000;
/** What is left of earlier uses after each new one: half after about seven. */
const COOLING = 0.9;

export function warmed(heat: Heat, gains: ReadonlyMap<string, number>, max: number): Heat {
  if (gains.size === 0) return heat;
  const next = new Map(gains);
  for (const [thing, old] of heat) next.set(thing, (next.get(thing) ?? 0) + Math.ceil(old * COOLING));
  return [...next].sort(([, one], [, other]) => other - one).slice(0, max);
}
