import { recordedName } from "@agent-continuity/agents/agents";
import { type Parameter, parsed } from "./parameters.ts";

/** Any name. An alias such as claude-code becomes its agent's own name, so that both hold the same lease. */
export function agentOption(help: string): Parameter<string | undefined> {
  return parsed("A", help, recordedName);
}
