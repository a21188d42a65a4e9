import { existsSync, statSync } from "node:fs";
import path from "node:path";

export function isOnPath(executable: string, env: NodeJS.ProcessEnv): boolean {
  const programs = (env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, executable));
  return programs.some((program) => existsSync(program) && statSync(program).isFile());
}
