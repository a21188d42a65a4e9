import path from "node:path";

export function copilotHome(userHome: string, env: NodeJS.ProcessEnv): string {
  return env.COPILOT_HOME || path.join(userHome, ".copilot");
}

export function conversationsFolder(userHome: string, env: NodeJS.ProcessEnv): string {
  return path.join(copilotHome(userHome, env), "session-state");
}
