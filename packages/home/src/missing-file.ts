import { readFileSync } from "node:fs";

/** What `use` gives, or undefined if its file is not there: never made, or dealt with by another process first. */
export function unlessMissing<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw error;
  }
}

export function readIfThere(file: string): string | undefined {
  return unlessMissing(() => readFileSync(file, "utf8"));
}
