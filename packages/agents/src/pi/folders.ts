import path from "node:path";
import { configuredFolder, settingIn } from "../settings/configured.ts";
import { pathsIn, userHome } from "../transcript/folders.ts";
import type { TranscriptSearch } from "../transcript/format.ts";

export function agentFolder(home: string, env: NodeJS.ProcessEnv): string {
  return configuredFolder(env.PI_CODING_AGENT_DIR, home) ?? path.join(home, ".pi/agent");
}

/** By default each working folder has a folder of sessions, named after it. A folder that the user chose holds all. */
export function sessionFolders({ env, folders }: TranscriptSearch): string[] {
  const home = userHome(env);
  const own = agentFolder(home, env);
  const names = folders?.map((folder) => `--${folder.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}`);
  const usual = pathsIn(path.join(own, "sessions")).filter(
    (folder) => names?.some((name) => path.basename(folder).startsWith(name)) ?? true,
  );
  const chosen = (folders ?? [process.cwd()]).flatMap((cwd) =>
    [
      env.PI_CODING_AGENT_SESSION_DIR,
      settingIn(path.join(own, "settings.json"), "sessionDir"),
      settingIn(path.join(cwd, ".pi/settings.json"), "sessionDir"),
    ].flatMap((given) => configuredFolder(given, home, cwd) ?? []),
  );
  return [...new Set([...usual, ...chosen])];
}
