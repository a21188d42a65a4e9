// Runs an agent, or any command, so that it behaves as if the user had started it.
import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";
import { type Ending, COMPLETED, failure, INTERRUPTED } from "@agent-continuity/agents/tools/stop";
import { ContinuityError } from "@agent-continuity/core/errors";

export interface Exit {
  /** As a shell would report it: 128 and the signal's number, if one ended the process. */
  code: number;
  /** A signal ended it, or was passed on to it. */
  signalled: boolean;
}

const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"] as const;

/** Passes signals on to `child` until it exits, so that this process outlives it and can record the end. */
export async function superviseUntilExit(child: ChildProcess): Promise<Exit> {
  let signalled = false;
  const passOn = (signal: NodeJS.Signals) => {
    signalled = true;
    child.kill(signal);
  };
  for (const signal of PASSED_ON) process.on(signal, passOn);
  try {
    return await new Promise<Exit>((resolve, reject) => {
      child.on("error", (error) => reject(cannotStart(child.spawnfile, error)));
      child.on("exit", (code, signal) => {
        resolve(signal ? { code: 128 + constants.signals[signal], signalled: true } : { code: code ?? 0, signalled });
      });
    });
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn);
  }
}

/** Gives a child all its input. It need not read it. */
export function feed(child: ChildProcess, input: string): void {
  child.stdin?.on("error", () => undefined).end(input);
}

export function endingOfExit({ code, signalled }: Exit, limitExitCode?: number): Ending {
  if (code === limitExitCode) return { type: "run.finished", status: "partial", stop_reason: "usage_limit" };
  if (signalled) return INTERRUPTED;
  if (code === 0) return COMPLETED;
  return failure(`It exited with code ${code}.`);
}

function cannotStart(program: string, cause: NodeJS.ErrnoException): ContinuityError {
  if (cause.code === "ENOENT") {
    return new ContinuityError("not_found", `There is no command ${program}.`, { hint: "Check your PATH.", cause });
  }
  return new ContinuityError("invalid_input", `Cannot start ${program}: ${cause.code ?? cause.message}.`, { cause });
}
