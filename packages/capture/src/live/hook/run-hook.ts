// All that a hook does. It runs on every tool call, so it reads no transcript, opens no socket and loads very little.
import { readFileSync, writeSync } from "node:fs";
import type { AgentWith } from "@agent-continuity/agents/agent";
import { isBorrowedHook, requireAgent } from "@agent-continuity/agents/agents";
import type { HookCall } from "@agent-continuity/agents/hook-payload";
import { fileStamp } from "@agent-continuity/home/file-stamp";
import { ageMs, readJson } from "../../files.ts";
import { isCaptureOn } from "../../ingest/consent.ts";
import { conversationFile } from "../../layout.ts";
import { isInsideWrapper } from "../wrapped/wrapper-mark.ts";
import { isClaimed } from "./claim.ts";
import { type Inbox, inboxOf, leaveNote, type Note, noteFiles, type StoreChoice } from "./inbox.ts";
import { limitNotice } from "./limit-notice.ts";
import { awaitAnswer, briefingWaitMs, hasNews, takeBriefing } from "./outbox.ts";
import { reportProblem } from "./problems.ts";

/** After a pause this long, someone else may well have worked on the task. */
const LONG_PAUSE_MS = 120_000;

/** Reads the payload on standard input. It never fails, since an agent may take a failure as an order to stop. */
export async function runHook(agentName: string, choice: StoreChoice): Promise<void> {
  try {
    const agent = requireAgent(agentName, "hooks");
    const payload = readPayload();
    const call = isBorrowedHook(agent, process.env) ? null : agent.hooks.read(payload);
    if (call === null || !isCaptureOn(choice.home, call.cwd, agent.name) || isInsideWrapper()) return;
    const reply = await answer(inboxOf(choice), agent, call);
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
  inbox: Inbox,
  agent: AgentWith<"hooks">,
  { contextEvent, ...call }: HookCall,
): Promise<string | null> {
  const note: Note = {
    ...call,
    agent: agent.name,
    atMs: Date.now(),
    stamp: call.transcript && fileStamp(call.transcript),
  };
  const isExpected = expectsBriefing(inbox, note);
  const { noticeField } = agent.hooks;
  const notice = noticeField && limitNotice(inbox.home, agent, note);
  leaveNote(inbox, note);
  // In this order: a process that is about to end gives up its claim, and then looks for notes once more.
  if (!isClaimed(inbox)) (await import("./start-catch-up.ts")).startCatchUp(inbox);

  if (contextEvent !== null && isExpected) awaitAnswer(inbox, note, briefingWaitMs());
  const briefing = contextEvent && takeBriefing(inbox.home, note);
  const reply = contextEvent && briefing ? agent.hooks.reply(contextEvent, briefing) : null;
  return notice ? JSON.stringify({ ...JSON.parse(reply ?? "{}"), [noticeField]: notice }) : reply;
}

function expectsBriefing(inbox: Inbox, note: Note): boolean {
  if (note.moment !== "prompted") return asksForBriefing(note);
  const pauseMs = ageMs(conversationFile(inbox.home, note));
  if (hasNews(inbox.home, note) || (pauseMs > LONG_PAUSE_MS && pauseMs < Infinity)) return true;
  // Some agents take no context at a start, so their first prompt waits for it instead.
  const waiting = noteFiles(inbox.folder).flatMap((file) => readJson<Note>(file) ?? []);
  return waiting.some((earlier) => earlier.conversationId === note.conversationId && asksForBriefing(earlier));
}

function asksForBriefing({ moment }: Note): boolean {
  return moment === "started" || moment === "compacted";
}
