import path from "node:path";
import { configuredFolder, settingIn } from "../settings/configured.ts";
import { pathsIn, userHome } from "../transcript/folders.ts";
import type { TranscriptSearch } from "../transcript/format.ts";

export const FOLDER = ".qwen";

export function qwenHome(home: string, env: NodeJS.ProcessEnv): string {
  return configuredFolder(env.QWEN_HOME, home) ?? path.join(home, FOLDER);
}

/** A project's folder is named after its path, but many paths share a name: only the rows can confirm it. */
export function projectFolders({ env, folders }: TranscriptSearch): string[] {
  const home = userHome(env);
  const own = qwenHome(home, env);
  const chosen = (folders ?? [process.cwd()]).flatMap((cwd) => {
    const inSettings = [own, path.join(cwd, FOLDER)].map((folder) =>
      settingIn(path.join(folder, "settings.json"), "advanced", "runtimeOutputDir"),
    );
    return [env.QWEN_RUNTIME_DIR, ...inSettings].flatMap((given) => configuredFolder(given, home, cwd) ?? []);
  });
  const names = folders?.map((folder) => folder.replace(/[^a-zA-Z0-9]/g, "-"));
  return [...new Set([own, ...chosen])]
    .flatMap((root) => pathsIn(path.join(root, "projects")))
    .filter((project) => names?.some((name) => path.basename(project).startsWith(name)) ?? true);
}
