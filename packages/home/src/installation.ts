import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** A path inside this copy of the product. A checkout and an installed package are laid out alike. */
export function installedPath(...names: string[]): string {
  let folder = path.dirname(fileURLToPath(import.meta.url));
  while (!existsSync(path.join(folder, "bin/agent-continuity"))) {
    const parent = path.dirname(folder);
    if (parent === folder) throw new Error("This bundle is not inside a copy of agent-continuity.");
    folder = parent;
  }
  return path.join(folder, ...names);
}

/** The server's bundle. The user's side only ever starts it by path. */
export function serverProgram(): string {
  return installedPath("apps/api/dist/server.mjs");
}
