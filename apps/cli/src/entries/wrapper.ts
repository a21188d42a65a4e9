import { requireAgent } from "@agent-continuity/agents/agents";
import { agentWrapper, runWrapper } from "../commands/handoff/wrappers.ts";
import { runCommand } from "../frame/run-command.ts";

/** Each wrapper in bin/ calls this with the end of its own name. */
export function main(kind: string): void {
  const command = kind === "run" ? runWrapper : agentWrapper(requireAgent(kind, "stream"));
  void runCommand(`agent-continuity-${kind}`, command, process.argv.slice(2));
}
