import path from "node:path";
import { agentsWith } from "@agent-continuity/agents/agents";
import { skillFolder } from "@agent-continuity/agents/settings/commands";
import { isWithin } from "@agent-continuity/agents/settings/within";
import { scopeOf, type Surroundings } from "../surroundings.ts";

/** Tells whether a path, from the top of this repository, is one that `install` writes. */
export async function installedPathTest(around: Surroundings): Promise<(name: string) => boolean> {
  const scope = scopeOf(around, false);
  const settings = await Promise.all(agentsWith("settings").map((agent) => agent.settings()));
  const ours = settings.flatMap((own) => [
    skillFolder(own.folder(scope)),
    ...own.files(scope).map((file) => file.path),
  ]);
  return (name) => ours.some((place) => isWithin(place, path.join(scope.project ?? around.cwd, name)));
}
