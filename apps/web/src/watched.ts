import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, which `useWatched` keeps up with. */
export class Watched<T> {
  #value: T;
  readonly #watchers = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    this.#value = value;
    for (const watcher of this.#watchers) watcher();
  }

  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }
}

export function useWatched<T>(watched: Watched<T>): T {
  const [, setSeen] = useState(watched.value);
  useLayoutEffect(() => watched.watch(() => setSeen(watched.value)), [watched]);
  return watched.value;
}
