import { spawn } from "node:child_process";
import type { AgentWith } from "@agent-continuity/agents/agent";
import { findAgent } from "@agent-continuity/agents/agents";
import { withoutMentions } from "@agent-continuity/agents/mentions";
import { OutputReader } from "@agent-continuity/agents/output-reader";
import { delta, type StreamStep } from "@agent-continuity/agents/stream";
import { announcedEnding, type Ending, failure } from "@agent-continuity/agents/tools/stop";
import type { Client } from "@agent-continuity/client/client";
import { newId } from "@agent-continuity/client/new-id";
import type { RunRef } from "@agent-continuity/client/spool/reply-file";
import { isOutage } from "@agent-continuity/client/transport/failures";
import { stripPackets } from "@agent-continuity/core/packet/marker";
import { tail } from "@agent-continuity/core/text/cut";
import { findRepository } from "@agent-continuity/workspace/repository";
import { endingOfExit, type Exit, feed, superviseUntilExit } from "../../child-process.ts";
import { expectReturns } from "../../ingest/conversations.ts";
import { textPacket } from "../../text-packet.ts";
import { RunRecorder } from "./run-recorder.ts";
import { tee } from "./tee.ts";
import { TranscriptClaim } from "./transcript-claim.ts";
import { wrapperMark } from "./wrapper-mark.ts";

export interface WrappedRun {
  sessionId: string;
  branch?: string | undefined;
  agentName: string;
  /** The agent whose JSON stream the output may be. Without it, all output is the reply. */
  streamOf?: AgentWith<"stream"> | undefined;
  model?: string | undefined;
  text: string;
  /** Put the resume packet before the text. */
  resume?: { budgetTokens: number | undefined } | undefined;
  command: [program: string, ...args: string[]];
  cwd: string;
  warn: (message: string) => void;
}

/** An agent that prints plain text says in its last words that it hit a limit. */
const LAST_WORDS_CHARACTERS = 2000;

/** Runs a command as one run of a session, and gives its exit code. A store that is down never stops it. */
export async function runWrapped(client: Client, wrapped: WrappedRun): Promise<number> {
  // The packet is made first, so that it does not repeat the text that follows it.
  const packet = await packetFor(client, wrapped);
  const run = await begin(client, wrapped);
  const releaseGuard = client.durable.guardRun(run);
  const recorder = new RunRecorder(client, run, (error) => wrapped.warn(`Not recorded: ${(error as Error).message}`));
  try {
    const { exit, ending } = await record(client.home, recorder, wrapped, packet + wrapped.text);
    await recorder.finish(ending);
    return exit.code;
  } catch (error) {
    await recorder.finish(failure((error as Error).message));
    throw error;
  } finally {
    releaseGuard();
  }
}

async function packetFor(client: Client, wrapped: WrappedRun): Promise<string> {
  const { sessionId, branch, resume, cwd, warn } = wrapped;
  if (!resume) return "";
  try {
    const head_commit = findRepository(cwd)?.head ?? undefined;
    const request = { session_id: sessionId, branch, budget_tokens: resume.budgetTokens, head_commit };
    const packet = `${await textPacket(client, request)}\n`;
    const agent = wrapped.streamOf ?? findAgent(wrapped.agentName);
    return agent ? withoutMentions(agent, packet) : packet;
  } catch (error) {
    if (!isOutage(error)) throw error;
    warn(`Running without the resume packet. ${error.message}`);
    return "";
  }
}

async function begin(client: Client, { sessionId, branch, agentName, model, text, cwd }: WrappedRun): Promise<RunRef> {
  const repository = findRepository(cwd);
  const { session_id, run_id } = await client.durable.beginRun({
    session_id: sessionId,
    branch,
    agent: agentName,
    model,
    source: { kind: "wrapper" },
    cwd,
    work_tree: repository?.root,
    git_branch: repository?.branch ?? undefined,
  });
  const typed = stripPackets(text);
  if (typed !== "") {
    const events = [{ event_id: newId("evt"), type: "message.user" as const, text: typed }];
    await client.durable.appendEvents({ session_id, run_id, events, make_run: true });
  }
  expectReturns(client.home, session_id);
  return { session_id, run_id };
}

async function record(home: string, recorder: RunRecorder, wrapped: WrappedRun, input: string) {
  const { streamOf: agent, command, cwd } = wrapped;
  const reader = agent && new OutputReader((await agent.stream()).reader());
  const claim = new TranscriptClaim(home, wrapped.agentName, wrapped.sessionId);
  let lastWords = "";
  const take = (step: StreamStep) => {
    if (step.type === "conversation") return claim.open(step.id);
    if (step.type === "delta" && agent) lastWords = tail(lastWords + step.text, LAST_WORDS_CHARACTERS);
    return recorder.add(step);
  };

  const [program, ...args] = command;
  const env = { ...process.env, ...wrapperMark() };
  const child = spawn(program, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const exited = superviseUntilExit(child);
  feed(child, input);
  await tee(child.stdout, exited, (text) => (reader?.write(text) ?? delta(text)).forEach(take));
  reader?.end().forEach(take);
  if (wrapped.resume) await claim.openByPacket(cwd);
  claim.close();

  const exit = await exited;
  return { exit, ending: endingOf(recorder.statedEnding, exit, lastWords, agent?.limitExitCode) };
}

function endingOf(stated: Ending | undefined, exit: Exit, lastWords: string, limitExitCode?: number): Ending {
  const byExit = endingOfExit(exit, limitExitCode);
  if (byExit.stop_reason === "usage_limit") return { ...byExit, detail: stated?.detail };
  if (stated && stated.status !== "completed") return stated;
  if (byExit.status !== "failed" || stated) return byExit;
  return announcedEnding(lastWords) ?? byExit;
}
