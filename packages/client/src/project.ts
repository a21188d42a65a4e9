import type { Input } from "@agent-continuity/core/wire/contract";
import { bindingAt, readConfig } from "@agent-continuity/home/config";
import { folderProject } from "@agent-continuity/workspace/project-name";
import { findRepository } from "@agent-continuity/workspace/repository";

/** The project of work done in a folder: the one that `config set project` named, else its repository's or its own. */
export function projectAt(home: string, cwd: string): string {
  return bindingAt(readConfig(home), cwd).project ?? findRepository(cwd)?.project ?? folderProject(cwd);
}

export function withFolderDefaults(input: Input<"createSession">, home: string, cwd: string): Input<"createSession"> {
  const { project = projectAt(home, cwd), visibility = readConfig(home).capture.visibility } = input;
  return { ...input, project, visibility };
}
