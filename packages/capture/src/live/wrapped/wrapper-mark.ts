// A run has one recording source. A wrapper tells the hooks of the agent that it starts to stand back.
import { isRunning } from "@agent-continuity/home/process-state";

export function wrapperMark(): NodeJS.ProcessEnv {
  return { AGENT_CONTINUITY_WRAPPER: String(process.pid) };
}

/** The mark ends with its wrapper: a background server of the agent's may keep the environment for much longer. */
export function isInsideWrapper(env: NodeJS.ProcessEnv = process.env): boolean {
  const pid = Number(env.AGENT_CONTINUITY_WRAPPER);
  return pid > 0 && isRunning(pid);
}
