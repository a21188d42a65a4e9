import { statSync } from "node:fs";

/** Changes whenever the file does, and is null while it is missing. */
export function fileStamp(file: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.size}:${stats.mtimeMs}` : null;
}
