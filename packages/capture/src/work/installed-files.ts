import path from "node:path";
import { agentsWith } from "@agent-continuity/agents/agents";
import { footprintOf } from "@agent-continuity/agents/settings/footprint";
import { isWithin } from "@agent-continuity/agents/settings/within";
import { readIfThere } from "@agent-continuity/home/missing-file";
import { scopeOf } from "../surroundings.ts";

const OUR_NAME = "agent-continuity";

/** Tells whether a file, by its path from `root`, is one that `install` wrote. An agent's settings without us are not. */
export async function installedFileTest(home: string, root: string): Promise<(name: string) => boolean> {
  const scope = scopeOf({ home, cwd: root, env: process.env }, false);
  const settings = await Promise.all(agentsWith("settings").map((agent) => agent.settings()));
  const places = settings.flatMap((own) => {
    const { files, skill, formerSkill = skill.folder } = footprintOf(own, scope);
    return [skill.folder, formerSkill, ...files.map((file) => file.path)];
  });
  return (name) => {
    const file = path.join(root, name);
    if (!places.some((place) => isWithin(place, file))) return false;
    return name.includes(OUR_NAME) || (readIfThere(file)?.includes(OUR_NAME) ?? false);
  };
}
