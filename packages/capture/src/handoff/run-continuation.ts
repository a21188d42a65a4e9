import { spawn } from "node:child_process";
import type { Launch } from "@agent-continuity/agents/launch";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { endingOfExit, type Exit, feed, superviseUntilExit } from "../child-process.ts";
import { AgentFollower } from "./follow-agent.ts";
import { giveUpLease } from "../live/leases.ts";
import { leaveReady } from "../live/leave-ready.ts";
import type { Continuation } from "./plan-continuation.ts";

type Warn = (message: string) => void;

/** Starts the agent, records it as it works, and gives its exit code. No failure to record changes that code. */
export async function runContinuation(client: Client, plan: Continuation, warn: Warn): Promise<number> {
  const { session_id, branch_id, agent, cwd } = plan;
  const follower = new AgentFollower(client, { session_id, branch_id, agent: agent.name, cwd });
  try {
    const exit = await runAgent(plan, follower);
    const ending = endingOfExit(exit, agent.limitExitCode);
    await recordTheEnd(client, plan, follower, ending, warn).catch((error: unknown) => {
      if (!isContinuityError(error)) throw error;
      warn(
        `Not all of ${agent.title}'s work is recorded yet. ${error.message} The next continue or handoff tries again.`,
      );
    });
    return exit.code;
  } finally {
    // A lease that cannot be given up expires by itself.
    await giveUpLease(client, plan, agent.name).catch(() => undefined);
  }
}

/** The command that `runContinuation` would run, as words and as a line for people. */
export async function commandOf(plan: Continuation): Promise<{ argv: string[]; line: string }> {
  const launch = await launchOf(plan);
  const argv = [plan.agent.executable, ...launch.args];
  const shown = argv.map((word) => (word.includes("\n") ? "PACKET" : word)).join(" ");
  return { argv, line: launch.input === null ? shown : `${shown} < PACKET` };
}

async function launchOf({ agent, packet, agentArgs }: Continuation): Promise<Launch> {
  // An argument cannot hold NUL.
  return (await agent.launcher()).launch(packet.replaceAll("\0", "\u2400"), agentArgs);
}

async function runAgent(plan: Continuation, follower: AgentFollower): Promise<Exit> {
  const { agent, cwd } = plan;
  const launch = await launchOf(plan);
  const input = launch.input === null ? "inherit" : "pipe";
  // OpenCode takes its folder from PWD.
  const env = { ...process.env, PWD: cwd };
  const child = spawn(agent.executable, launch.args, { cwd, env, stdio: [input, "inherit", "inherit"] });
  const exited = superviseUntilExit(child);
  if (launch.input !== null) feed(child, launch.input);

  const stop = new AbortController();
  const following = follower.followUntil(stop.signal);
  try {
    return await exited;
  } finally {
    stop.abort();
    await following;
  }
}

async function recordTheEnd(client: Client, plan: Continuation, follower: AgentFollower, ending: Ending, warn: Warn) {
  const conversation = await follower.finish(ending);
  if (conversation) await leaveReady(client, conversation);
  else warn(`${plan.agent.title} left no transcript to record.`);
}
