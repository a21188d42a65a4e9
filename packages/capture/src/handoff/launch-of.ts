import { isatty } from "node:tty";
import type { Launch } from "@agent-continuity/agents/launch";
import { readConfig } from "@agent-continuity/home/config";
import { launchFolder } from "./launch-files.ts";
import type { Continuation } from "./continuation.ts";

/** How an agent is to run, whichever it is. */
export interface Manner {
  /** What was typed after `--`. */
  agentArgs: string[];
  headless: boolean;
  /** Another agent, or the same one later, takes over at a usage limit. */
  endsAtLimit: boolean;
}

export async function launchOf(plan: Continuation, manner: Manner, { dryRun = false } = {}): Promise<Launch> {
  const { client, agent, cwd, text } = plan;
  const launcher = await agent.launcher();
  const args = [...configuredArgs(plan), ...manner.agentArgs];
  if (manner.headless && !args.includes(launcher.headless)) args.unshift(launcher.headless);
  // An argument cannot hold NUL.
  const packet = (text === undefined ? plan.packet : `${plan.packet}\n${text}`).replaceAll("\0", "\u2400");
  const surroundings = { cwd, env: process.env, folder: launchFolder(client.home), hasTerminal: isatty(0) };
  return launcher.launch({ ...surroundings, packet, args, dryRun, watchLimit: manner.endsAtLimit });
}

/** Undefined for an agent that cannot open an earlier conversation. */
export async function reopeningOf(plan: Continuation, manner: Manner, id: string): Promise<Launch | undefined> {
  const args = (await plan.agent.launcher()).reopen?.(id);
  return args && { args: [...args, ...configuredArgs(plan), ...manner.agentArgs] };
}

/** The command that would start the agent, as words and as a line for people. */
export async function commandOf(plan: Continuation, manner: Manner): Promise<{ argv: string[]; line: string }> {
  const launch = await launchOf(plan, manner, { dryRun: true });
  const argv = [plan.agent.executable, ...launch.args];
  const shown = argv.map((word) => (word.includes("\n") ? "PROMPT" : word)).join(" ");
  return { argv, line: launch.input === undefined ? shown : `${shown} < PACKET` };
}

function configuredArgs({ client, agent }: Continuation): string[] {
  return readConfig(client.home).agents?.[agent.name]?.args ?? [];
}
