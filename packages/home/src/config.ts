import path from "node:path";
import { isObject, readConfigFile, unusableFile, writeConfigFile } from "./config-file.ts";
import { repositoryKey } from "./work-tree.ts";

export interface Binding {
  /** Overrides the project that the repository would have. */
  project?: string | undefined;
  /** The server that `login` chose. */
  server?: string | undefined;
  /** When it did. A conversation that began earlier stays on this machine. */
  since?: string | undefined;
}

/** The settings in the home folder. At the top, `project` holds outside repositories and `server` in all unbound places. */
export interface Config extends Binding {
  capture: { visibility: "project" | "private" };
  /** By an agent's name: what `continue` and `start` pass to it. */
  agents?: Record<string, { args?: string[] }>;
  /** By `repositoryKey`. */
  repositories: Record<string, Binding>;
}

export function configPath(home: string): string {
  return path.join(home, "config.json");
}

export function readConfig(home: string): Config {
  const file = configPath(home);
  const { capture = {}, repositories = {}, ...rest } = readConfigFile(file);
  if (!isObject(capture)) throw unusableFile(file, "capture must be an object");
  const { visibility = "project", ...unknown } = capture;
  const [misspelt] = Object.keys(unknown);
  if (misspelt !== undefined) throw unusableFile(file, `capture has no setting ${JSON.stringify(misspelt)}`);
  if (visibility !== "project" && visibility !== "private") {
    throw unusableFile(file, "capture.visibility must be project or private");
  }
  if (!areAgentSettings(rest.agents ?? {})) throw unusableFile(file, "each agents.NAME.args must be a list of strings");
  if (!isBinding(rest) || !isObject(repositories) || !Object.values(repositories).every(isBinding)) {
    throw unusableFile(file, "each project and server must be a string");
  }
  return { ...rest, capture: { visibility }, repositories: repositories as Record<string, Binding> };
}

function areAgentSettings(agents: unknown): boolean {
  const isList = (args: unknown = []) => Array.isArray(args) && args.every((arg) => typeof arg === "string");
  return isObject(agents) && Object.values(agents).every((agent) => isObject(agent) && isList(agent.args));
}

function isBinding(value: unknown): value is Binding {
  return (
    isObject(value) && [value.project, value.server].every((field) => field === undefined || typeof field === "string")
  );
}

export function updateConfig(home: string, change: (config: Config) => Config): void {
  writeConfigFile(configPath(home), change(readConfig(home)));
}

/** The project override and the server that hold in a folder. */
export function bindingAt({ project, server, repositories }: Config, cwd: string): Binding {
  const key = repositoryKey(cwd);
  if (key === null) return { project, server };
  return { project: repositories[key]?.project, server: repositories[key]?.server ?? server };
}

/** Changes one repository's binding, or with a null key the one at the top. */
export function withBinding(config: Config, key: string | null, change: Binding): Config {
  if (key === null) return { ...config, ...change };
  return { ...config, repositories: { ...config.repositories, [key]: { ...config.repositories[key], ...change } } };
}
