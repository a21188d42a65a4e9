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
}
