import { markPacket, packetOrigin } from "@agent-continuity/core/packet/marker";
import type { Ending } from "./tools/stop.ts";

export interface Start {
  /** For `start`, the user's own words follow it. */
  packet: string;
  /** The user's own arguments. They decide whether the run is interactive. */
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Where the launch's files will be. Only this user can read it, and it goes when the agent exits. */
  folder: string;
  hasTerminal: boolean;
  /** The launch is only to be shown, so nothing may be done for it. */
  dryRun: boolean;
  /** Another agent takes over at a usage limit, so one must be noticed while this agent still runs. */
  watchLimit?: boolean | undefined;
}

/** How to start an agent. Every user of a machine can read `args`, so the packet goes any other way that it can. */
export interface Launch {
  args: string[];
  /** For standard input. Without it, the agent shares ours. */
  input?: string;
  env?: Record<string, string>;
  /** Texts by their paths, all in the start's folder. */
  files?: Record<string, string>;
  /**
   * For an agent whose transcript does not settle whether a usage limit has stopped it. This is asked every second, and
   * has the last word. An error that the agent is about to retry is no limit.
   */
  limit?(signs: { inTranscript: Ending | undefined; hasExited: boolean }): Ending | undefined;
}

export interface Launcher {
  /** The argument that makes a run headless, such as `-p`. `--headless` puts it before the user's own. */
  headless: string;
  /** The arguments that open an earlier conversation in a terminal, for a person who stays with it at a limit. */
  reopen?(conversationId: string): string[];
  launch(start: Start): Launch | Promise<Launch>;
}

export function hasOption(args: readonly string[], ...names: string[]): boolean {
  return args.some((arg) => names.some((name) => arg === name || arg.startsWith(`${name}=`)));
}

/**
 * The first prompt of an agent that gets the packet some other way. It bears the packet's mark, so it links the
 * conversation to its session and is not recorded. It names the packet's file, in case that other way fails.
 */
export function openingPrompt(packet: string, file?: string): string {
  const origin = packetOrigin(packet);
  const fallback = file === undefined ? "" : ` If you do not have it, read ${file}`;
  const label = origin ? `${origin.session_id} ${origin.branch_id}` : "note";
  return markPacket(`Carry on with the task in the packet that you were given.${fallback}`, label).trimEnd();
}
