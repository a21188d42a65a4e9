/** It names no agent: in a terminal it offers those that are installed, which only that machine knows. */
export function continueCommand(sessionId: string): string {
  return `agent-continuity continue ${sessionId}`;
}
