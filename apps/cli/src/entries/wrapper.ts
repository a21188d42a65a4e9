import path from "node:path";
import { agentsWith, requireAgent } from "@agent-continuity/agents/agents";
import { agentWrapper, runWrapper } from "../commands/handoff/wrappers.ts";
import { runCommand } from "../frame/run-command.ts";

/** The build gives each of these a file in bin/. */
export const wrappedAgents: string[] = agentsWith("stream").map(({ name }) => name);

/** The wrappers in bin/ are all alike. The end of a file's name says which it is. */
export function main(file: string): void {
  const name = path.basename(file);
  const kind = name.replace("agent-continuity-", "");
  const command = kind === "run" ? runWrapper : agentWrapper(requireAgent(kind, "stream"));
  void runCommand(name, command, process.argv.slice(2));
}
