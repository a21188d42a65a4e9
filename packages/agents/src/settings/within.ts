import path from "node:path";

/** Whether `target` is `folder`, or lies inside it. */
export function isWithin(folder: string, target: string): boolean {
  return path.relative(folder, target).split(path.sep)[0] !== "..";
}
