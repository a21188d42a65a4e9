export type IdPrefix =
  | "sess"
  | "br"
  | "run"
  | "evt"
  | "lease"
  | "art"
  | "snap"
  | "usr"
  | "store"
  | "tok"
  | "note"
  | "offer";

export function idPattern(prefix: IdPrefix): RegExp {
  return new RegExp(`^${prefix}_[0-9a-f]{32}$`);
}

/** Makes an id from 32 or more hex digits. The caller brings the randomness, or the hash. */
export function idFromHex(prefix: IdPrefix, hex: string): string {
  return `${prefix}_${hex.slice(0, 32)}`;
}

/**
 * The id of another kind with the same digits. A session's `main` branch, and the event that makes a session, branch,
 * run, lease, artifact or snapshot, are named this way: one client-made id is then enough to retry, or to work offline.
 */
export function twinId(prefix: IdPrefix, id: string): string {
  return idFromHex(prefix, id.slice(id.indexOf("_") + 1));
}
