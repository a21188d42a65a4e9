/** Whose settings: one repository's, or with `project` null this user's own. */
export interface Scope {
  project: string | null;
  /** Where `project` is a linked work tree, its clone's first one. */
  mainTree?: string | undefined;
  userHome: string;
  env: NodeJS.ProcessEnv;
}

/** One of an agent's files, and how our part goes in and out of its text. A missing file is an empty text. */
export interface SettingsFile {
  path: string;
  holds: "hooks" | "mcp" | "hooks and mcp" | "plugin" | "stand-in";
  has(text: string): boolean;
  /** Changes nothing if our part is there. */
  add(text: string): string;
  /** Also removes the sections that this leaves empty, except those in `keep`. With nothing left, it gives "". */
  remove(text: string, keep: readonly string[]): string;
  /** The sections that we would add to and that are there, but empty. */
  emptySections?(text: string): string[];
}

/** Something that stands in the way, and what the user can do about it. */
export interface Problem {
  message: string;
  fix: string;
}

export interface AgentSettings {
  /** The agent's own folder in this scope. */
  folder(scope: Scope): string;
  /** It looks in a repository's `.agents/skills`, and not only in its own folder's `skills`. */
  readsSharedSkills?: true;
  files(scope: Scope): SettingsFile[];
  /** The prompts that the agent will show, and that only the user may answer. */
  trustPrompts(scope: Scope): string[];
  /** What still keeps the agent from running the hooks of this scope in `cwd`. */
  distrust(scope: Scope, cwd: string): Problem[];
}
