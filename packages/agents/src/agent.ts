import type { AgentTranscripts } from "./transcript/format.ts";
import type { HookReader } from "./hook-payload.ts";
import type { Launcher } from "./launch.ts";
import type { AgentSettings } from "./settings/agent-settings.ts";
import type { StreamReader } from "./stream.ts";

/**
 * A coding agent that we can capture and launch. Each of its parts loads on demand, so that a hook, which runs on
 * every tool call, pays for nothing that it does not use.
 */
export interface Agent {
  /** What users type, and what runs are recorded under. */
  name: string;
  aliases: readonly string[];
  /** What its makers call it. */
  title: string;
  executable: string;
  transcripts(): Promise<AgentTranscripts>;
  /** The one part that the hook needs, and so is always loaded. */
  readHook: HookReader;
  /** Set where no hook says that the context was compacted, and only the transcript shows it. */
  compactsSilently?: true;
  settings(): Promise<AgentSettings>;
  launcher(): Promise<Launcher>;
  /** Gives a new reader, for one run. */
  streamReader(): Promise<StreamReader>;
}
