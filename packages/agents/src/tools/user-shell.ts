// A command that the person ran with `!`. It is recorded before the next reply, when the model first sees it: stored
// at once, it would set a run going again that a limit had stopped, with nothing to end it.
import type { RunFact } from "@agent-continuity/core/events/event";
import { callFacts, shellIntent } from "./call.ts";
import type { Result } from "./result.ts";

export const MAX_WAITING_COMMANDS = 16;

export function userShellCall(id: string, command: string): RunFact[] {
  return callFacts({ id, name: "user_shell", input: { command } }, shellIntent(command));
}

export function userShellResult(call_id: string, output: string, exit_code: number | null): Result {
  return {
    type: "tool.returned",
    call_id,
    output,
    exit_code,
    is_error: exit_code === null ? undefined : exit_code !== 0,
  };
}
