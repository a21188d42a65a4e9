export interface Difference {
  path: string;
  expected: unknown;
  found: unknown;
}

/** Every place at which two JSON values differ. */
export function differences(expected: unknown, found: unknown, path = ""): Difference[] {
  if (!isContainer(expected) || !isContainer(found) || Array.isArray(expected) !== Array.isArray(found)) {
    return expected === found ? [] : [{ path, expected, found }];
  }
  const ours = new Map(Object.entries(expected));
  const theirs = new Map(Object.entries(found));
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((key) =>
    differences(ours.get(key), theirs.get(key), path ? `${path}.${key}` : key),
  );
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
