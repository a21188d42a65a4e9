import type { AgentHooks } from "./hook-payload.ts";
import type { Launcher } from "./launch.ts";
import type { AgentSettings } from "./settings/agent-settings.ts";
import type { AgentStream } from "./stream.ts";
import type { AgentTranscripts } from "./transcript/format.ts";

/**
 * What we can do with an agent. All but `hooks` load on demand, so that a hook, which runs on every tool call, pays for
 * nothing that it does not use.
 */
export interface Abilities {
  /** Find and read its conversations. */
  transcripts(): Promise<AgentTranscripts>;
  /** Hear from it as it works, and give it context. */
  hooks: AgentHooks;
  /** Add our hooks, MCP server and skill to its settings. */
  settings(): Promise<AgentSettings>;
  /** Start it with a packet. */
  launcher(): Promise<Launcher>;
  /** Run it headless, and read what it prints. */
  stream(): Promise<AgentStream>;
}

export type Ability = keyof Abilities;

/** A coding agent, with whichever abilities it has. */
export interface Agent extends Partial<Abilities> {
  /** What users type, and what runs are recorded under. */
  name: string;
  aliases: readonly string[];
  /** What its makers call it. */
  title: string;
  executable: string;
  /** The exit code that means a usage limit, where it has one. */
  limitExitCode?: number;
  /** An environment variable that it sets for the commands that it runs. */
  shellVariable?: string;
  /** For an agent that runs another's hooks too: a variable that it sets for hooks, and for no other command. */
  hookVariable?: string;
  /** Matches each `@` in a prompt that would make it attach a file. */
  fileMention?: RegExp;
  /** Its colour on the page, in the light theme and in the dark. */
  colours?: readonly [light: string, dark: string];
}

export type AgentWith<A extends Ability> = Agent & Pick<Abilities, A>;
