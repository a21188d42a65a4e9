import { bindingAt, readConfig } from "@agent-continuity/home/config";
import { DEFAULT_PROJECT, findRepository } from "@agent-continuity/workspace/repository";

/** The project of work done in a folder: the one that `config set project` named, else its repository's own. */
export function projectAt(home: string, cwd: string): string {
  return bindingAt(readConfig(home), cwd).project ?? findRepository(cwd)?.project ?? DEFAULT_PROJECT;
}
