/** A map that forgets its oldest keys, and is plain JSON. */
export type Recent<Value> = [key: string, value: Value][];

export function recall<Value>(recent: Recent<Value>, key: string | undefined): Value | undefined {
  return recent.findLast(([known]) => known === key)?.[1];
}

export function remember<Value>(recent: Recent<Value>, key: string, value: Value, capacity = 64): void {
  recent.push([key, value]);
  if (recent.length > capacity) recent.shift();
}

/** Recalls a value, and forgets it. */
export function take<Value>(recent: Recent<Value>, key: string | undefined): Value | undefined {
  const index = recent.findLastIndex(([known]) => known === key);
  return index < 0 ? undefined : recent.splice(index, 1)[0]?.[1];
}
