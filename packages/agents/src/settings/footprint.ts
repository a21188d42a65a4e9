import path from "node:path";
import type { AgentSettings, Scope, SettingsFile } from "./agent-settings.ts";
import { OUR_NAME } from "./commands.ts";
import { standInFile } from "./own-file.ts";

export interface Skill {
  folder: string;
  /** A user's own skill has our commands in its `bin`, for their PATH. */
  hasCommands: boolean;
}

/** All that `install` writes for one agent in one scope. In a repository, agents share what they can. */
export interface Footprint {
  files: SettingsFile[];
  skill: Skill;
  /** Where version 0.1 put a skill that is shared now. */
  formerSkill?: string;
}

export function footprintOf(settings: AgentSettings, scope: Scope): Footprint {
  const { project } = scope;
  const files = [...settings.files(scope), ...(project === null ? [] : [standInFile(project)])];
  const own = skillIn(settings.folder(scope));
  // The home folder can be a repository too.
  const isUsers = own === skillIn(settings.folder({ ...scope, project: null }));
  if (project === null || isUsers || !settings.readsSharedSkills) {
    return { files, skill: { folder: own, hasCommands: isUsers } };
  }
  return { files, skill: { folder: skillIn(path.join(project, ".agents")), hasCommands: false }, formerSkill: own };
}

function skillIn(folder: string): string {
  return path.join(folder, "skills", OUR_NAME);
}
