import { spawn } from "node:child_process";
import type { Launch } from "@agent-continuity/agents/launch";
import { withoutMentions } from "@agent-continuity/agents/mentions";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import { type Exit, feed, superviseUntilExit } from "../child-process.ts";
import { TetheredProcess } from "../end-process.ts";
import { repeatUntil } from "./follow-agent.ts";
import type { Continuation } from "./continuation.ts";

export interface LimitWatch {
  /** The limit that the agent stands at now. */
  look(): Promise<Ending | undefined>;
  /** Called before the agent is ended. */
  found(limit: Ending): void;
}

/** Runs an agent until it exits. With `watch`, it is ended once it stands at a usage limit. */
export async function runAgent({ agent, cwd }: Continuation, launch: Launch, watch?: LimitWatch): Promise<Exit> {
  const { args, input, env } = launch;
  const child = spawn(agent.executable, args, {
    cwd,
    // OpenCode takes its folder from PWD.
    env: { ...process.env, ...env, PWD: cwd },
    stdio: [input === undefined ? "inherit" : "pipe", "inherit", "inherit"],
  });
  const exited = superviseUntilExit(child);
  if (input !== undefined) feed(child, withoutMentions(agent, input));
  if (!watch || child.pid === undefined) return exited;

  const tethered = new TetheredProcess(child.pid);
  const stop = new AbortController();
  const watching = endAtLimit(tethered, watch, stop.signal);
  try {
    return await exited;
  } finally {
    stop.abort();
    await watching;
    tethered.release();
  }
}

/** A limit must be seen twice running: the agent may be about to exit by itself, or to go on with another model. */
function endAtLimit(agent: TetheredProcess, watch: LimitWatch, exited: AbortSignal): Promise<void> {
  let before: Ending | undefined;
  return repeatUntil(exited, async () => {
    const limit = await watch.look();
    const isLasting = limit && before;
    before = limit;
    if (!isLasting || exited.aborted) return;
    watch.found(limit);
    await agent.end();
  });
}
