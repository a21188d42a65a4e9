// All that a hook does. It runs on every tool call, so it reads no transcript, opens no socket and loads very little.
import { readFileSync, writeSync } from "node:fs";
import type { AgentWith } from "@agent-continuity/agents/agent";
import { requireAgent } from "@agent-continuity/agents/agents";
import type { HookCall } from "@agent-continuity/agents/hook-payload";
import { isCaptureOn } from "../../ingest/consent.ts";
import { isInsideWrapper } from "../wrapped/wrapper-mark.ts";
import { awaitAnswer, briefingWaitMs, markDue, takeBriefing, takeDue } from "./briefings.ts";
import { isClaimed } from "./claim.ts";
import { ageMs } from "./files.ts";
import { conversationFile, type Lane, laneOf, type StoreChoice } from "./layout.ts";
import { leaveNote, type Note } from "./notes.ts";
import { reportProblem } from "./problems.ts";

/** After a pause this long, someone else may well have worked on the task. */
const LONG_PAUSE_MS = 120_000;

/** Reads the payload on standard input. It never fails, since an agent may take a failure as an order to stop. */
export async function runHook(agentName: string, choice: StoreChoice): Promise<void> {
  try {
    const agent = requireAgent(agentName, "hooks");
    const call = agent.hooks.read(readPayload());
    if (call === null || !isCaptureOn(choice.home, call.cwd, agent.name) || isInsideWrapper()) return;
    const reply = await answer(laneOf(choice), agent, call);
    if (reply !== null) writeSync(1, `${reply}\n`);
  } catch (error) {
    const { message } = reportProblem(choice.home, agentName, error);
    console.error(`agent-continuity: ${message}`);
  }
}

function readPayload(): unknown {
  const text = readFileSync(0, "utf8");
  try {
    return JSON.parse(text.trim());
  } catch {
    // The parser's own message would quote the input, which may hold a secret.
    throw new Error("The hook's input is not JSON.");
  }
}

async function answer(
  lane: Lane,
  agent: AgentWith<"hooks">,
  { contextEvent, ...call }: HookCall,
): Promise<string | null> {
  const note: Note = { ...call, agent: agent.name, atMs: Date.now() };
  const isExpected = expectsBriefing(lane.home, note);
  leaveNote(lane, note);
  // In this order: a process that is about to end gives up its claim, and then looks for notes once more.
  if (!isClaimed(lane)) (await import("./start-catch-up.ts")).startCatchUp(lane);

  if (contextEvent === null) {
    if (isExpected) markDue(lane.home, note);
    return null;
  }
  if (isExpected) awaitAnswer(lane, note, briefingWaitMs());
  const briefing = takeBriefing(lane.home, note);
  return briefing === null ? null : agent.hooks.reply(contextEvent, briefing);
}

function expectsBriefing(home: string, note: Note): boolean {
  if (note.moment !== "prompted") return note.moment === "started" || note.moment === "compacted";
  const pauseMs = ageMs(conversationFile(home, note));
  return takeDue(home, note) || (pauseMs > LONG_PAUSE_MS && pauseMs < Infinity);
}
