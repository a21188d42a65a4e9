import { existsSync } from "node:fs";
import path from "node:path";

/** The first of these programs that is on PATH. Without one its tests are skipped, which in CI is a failure. */
export function findBrowser(...names: string[]): string | undefined {
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find((file) => existsSync(file));
  if (found) return found;
  if (process.env.CI) throw new Error(`The page's tests need \`${names[0]}\` on PATH.`);
  process.stderr.write(`Skipping some of the page's tests: there is no \`${names[0]}\` on PATH.\n`);
  return undefined;
}
