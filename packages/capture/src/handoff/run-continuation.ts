import { spawn } from "node:child_process";
import { isatty } from "node:tty";
import type { Launch } from "@agent-continuity/agents/launch";
import { withoutMentions } from "@agent-continuity/agents/mentions";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { isContinuityError } from "@agent-continuity/core/errors";
import { endingOfExit, type Exit, feed, superviseUntilExit } from "../child-process.ts";
import { AgentFollower } from "./follow-agent.ts";
import { launchFolder, removeLaunchFiles, writeLaunchFiles } from "./launch-files.ts";
import { giveUpLease } from "../work/leases.ts";
import { leaveReady } from "../live/leave-ready.ts";
import type { Continuation } from "./plan-continuation.ts";

type Warn = (message: string) => void;

/** Starts the agent, records it as it works, and gives its exit code. No failure to record changes that code. */
export async function runContinuation(client: Client, plan: Continuation, warn: Warn): Promise<number> {
  const { session_id, branch_id, agent, cwd } = plan;
  const follower = new AgentFollower(client, { session_id, branch_id, agent: agent.name, cwd });
  try {
    const exit = await runAgent(client.home, plan, follower).finally(() => removeLaunchFiles(client.home));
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
export async function commandOf(home: string, plan: Continuation): Promise<{ argv: string[]; line: string }> {
  const launch = await launchOf(home, plan, { dryRun: true });
  const argv = [plan.agent.executable, ...launch.args];
  const shown = argv.map((word) => (word.includes("\n") ? "PROMPT" : word)).join(" ");
  return { argv, line: launch.input === undefined ? shown : `${shown} < PACKET` };
}

async function launchOf(home: string, plan: Continuation, { dryRun }: { dryRun: boolean }): Promise<Launch> {
  const { agent, agentArgs: args, cwd } = plan;
  // An argument cannot hold NUL.
  const packet = plan.packet.replaceAll("\0", "\u2400");
  const start = { packet, args, cwd, env: process.env, folder: launchFolder(home), hasTerminal: isatty(0), dryRun };
  return (await agent.launcher()).launch(start);
}

async function runAgent(home: string, plan: Continuation, follower: AgentFollower): Promise<Exit> {
  const { agent, cwd } = plan;
  const { args, input, env, files = {} } = await launchOf(home, plan, { dryRun: false });
  writeLaunchFiles(home, files);
  const child = spawn(agent.executable, args, {
    cwd,
    // OpenCode takes its folder from PWD.
    env: { ...process.env, ...env, PWD: cwd },
    stdio: [input === undefined ? "inherit" : "pipe", "inherit", "inherit"],
  });
  const exited = superviseUntilExit(child);
  if (input !== undefined) feed(child, withoutMentions(agent, input));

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
