// One agent's run on a task: it is started, followed, and recorded to its end.
import type { Launch } from "@agent-continuity/agents/launch";
import type { Ending } from "@agent-continuity/agents/tools/stop";
import { newId } from "@agent-continuity/client/new-id";
import { isContinuityError } from "@agent-continuity/core/errors";
import { endingOfExit, type Exit } from "../child-process.ts";
import type { ConversationSource } from "../ingest/watcher.ts";
import {
  addToBacklog,
  type EndedRun,
  isAway,
  recordBacklog,
  recordEndedRun,
  removeFromBacklog,
} from "../live/backlog.ts";
import { leaveReady } from "../live/leave-ready.ts";
import { giveUpLease } from "../work/leases.ts";
import { AgentFollower } from "./follow-agent.ts";
import { removeLaunchFiles, writeLaunchFiles } from "./launch-files.ts";
import { launchOf, type Manner } from "./launch-of.ts";
import type { Continuation } from "./continuation.ts";
import { runAgent } from "./run-agent.ts";

export interface RunOptions extends Manner {
  /** An earlier conversation to open, in place of a new one with the packet. */
  reopened?: { source: ConversationSource; launch: Launch } | undefined;
  /** Called as soon as an agent that we ended has gone, before anything is printed. */
  restoreTerminal: () => void;
  warn: (message: string) => void;
}

export interface RunResult {
  exit: Exit;
  /** The usage limit that it stood at in the end. */
  limit: Ending | undefined;
  /** We ended it, for that limit. */
  wasEnded: boolean;
  /** Whether its model answered at all. */
  hasWorked: boolean;
  /** Undefined if it left no transcript. */
  conversation: ConversationSource | undefined;
}

/** No failure to record changes the result. */
export async function runContinuation(plan: Continuation, options: RunOptions): Promise<RunResult> {
  const { result, run } = await runToItsEnd(plan, options).catch(async (error: unknown) => {
    // A lease that cannot be given up expires by itself.
    await giveUpLease(plan.client, plan, plan.agent.name).catch(() => undefined);
    throw error;
  });
  await recordTheEnd(plan, run, options.warn);
  return result;
}

async function runToItsEnd(plan: Continuation, options: RunOptions): Promise<{ result: RunResult; run: EndedRun }> {
  const { client, session_id, branch_id, agent, cwd } = plan;
  const follower = await AgentFollower.before(client, { session_id, agent: agent.name, cwd }, options.reopened?.source);
  const launch = options.reopened?.launch ?? (await launchOf(plan, options));
  async function look(hasExited = false): Promise<Ending | undefined> {
    const inTranscript = await follower.limit().catch(() => undefined);
    return launch.limit ? launch.limit({ inTranscript, hasExited }) : inTranscript;
  }
  let run: EndedRun | undefined;
  /** From here on, a later command records the run if this one cannot. */
  function keep(ending: Ending): EndedRun {
    const names = { store: client.store.address, session_id, branch_id, agent: agent.name, pid: process.pid };
    run = { ...names, sources: follower.sources, ending, atMs: run?.atMs ?? Date.now() };
    addToBacklog(client.home, run);
    return run;
  }

  const stop = new AbortController();
  const recording = follower.recordUntil(stop.signal);
  try {
    writeLaunchFiles(client.home, launch.files ?? {});
    const exit = await runAgent(plan, launch, options.endsAtLimit ? { look, found: keep } : undefined);
    const endedAt = run?.ending;
    if (endedAt) options.restoreTerminal();
    await follower.search();
    const ending = endedAt ?? (await look(true)) ?? endingOfExit(exit, agent.limitExitCode);
    const limit = ending.stop_reason === "usage_limit" ? ending : undefined;
    const { hasWorked, sources } = follower;
    const result = { exit, limit, wasEnded: endedAt !== undefined, hasWorked, conversation: sources.at(-1) };
    return { result, run: keep(ending) };
  } finally {
    removeLaunchFiles(client.home);
    stop.abort();
    await recording;
  }
}

async function recordTheEnd(plan: Continuation, run: EndedRun, warn: RunOptions["warn"]): Promise<void> {
  const { client, agent } = plan;
  try {
    if (run.sources.length === 0) await recordEmptyRun(plan, run, warn);
    await recordBacklog(client);
    const conversation = await recordEndedRun(client, run);
    if (conversation) await leaveReady(client, conversation);
    // All that it said was said while capture was paused.
    else if (run.sources.length > 0) await recordEmptyRun({ ...plan, text: undefined }, run, warn);
    await giveUpLease(client, plan, agent.name);
  } catch (error) {
    if (!isContinuityError(error)) throw error;
    warn(
      `Not all of ${agent.title}'s work is recorded yet. ${error.message} The next continue or handoff tries again.`,
    );
    if (isAway(error)) return addToBacklog(client.home, { ...run, pid: undefined });
    await giveUpLease(client, plan, agent.name).catch(() => undefined);
  }
  removeFromBacklog(client.home, run);
}

/** With the task that `start` was given, which is then nowhere else. */
async function recordEmptyRun(plan: Continuation, { ending }: EndedRun, warn: RunOptions["warn"]): Promise<void> {
  const { client, session_id, branch_id: branch, agent, cwd, place, text } = plan;
  warn(`${agent.title} left no transcript to record.`);
  const where = { cwd, work_tree: place?.work_tree, git_branch: place?.git_branch ?? undefined };
  const { run_id } = await client.durable.beginRun({ session_id, branch, agent: agent.name, ...where, late: true });
  const facts = [text === undefined ? [] : ({ type: "message.user", text } as const), ending ?? []].flat();
  const events = facts.map((fact) => ({ ...fact, event_id: newId("evt") }));
  await client.durable.appendEvents({ session_id, run_id, events, late: true });
}
