// agent-continuity: tells `agent-continuity hook pi` when a session moves, and passes on the context that it gives.
// It sends ids, never text. For someone who has not installed agent-continuity it runs no command.
// @ts-check
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { json } from "node:stream/consumers";

/**
 * The parts of pi's interface that are used here.
 * @typedef {{ getSessionId(): string, getSessionFile(): string | undefined, getEntries(): { type: string }[] }} Session
 * @typedef {{ cwd: string, sessionManager: Session, ui: { notify(text: string, level: string): void } }} Context
 * @typedef {{ status?: number, headers?: Record<string, string> }} Response
 * @typedef {Response & { reason?: string, willRetry?: boolean, message?: { stopReason?: string } }} Event
 * @typedef {(event: Event, context: Context) => unknown} Handler
 * @typedef {{ customType: string, content: string, display: boolean }} Message
 * @typedef {object} Pi
 * @property {(name: string, handler: Handler) => void} on
 * @property {(message: Message, options: { triggerTurn?: boolean }) => void} sendMessage
 * @property {(customType: string, data: object) => void} appendEntry
 * @typedef {{ notice?: string, hookSpecificOutput?: { additionalContext?: string } }} Reply
 */

const NAME = "agent-continuity";
const LAUNCHER = path.join(homedir(), ".agents/bin", NAME);
const TIMEOUT_MS = 10_000;

/** The user, the repository and `continue` may each load a copy of this file. The first one serves a session. */
const shared = /** @type {{ agentContinuityCopies?: WeakMap<Session, Pi> }} */ (globalThis);
const copies = (shared.agentContinuityCopies ??= new WeakMap());

/** @param {Pi} pi */
export default function agentContinuity(pi) {
  /** @type {(name: string, handler: Handler) => void} */
  const on = (name, handler) =>
    pi.on(name, (event, context) => {
      if (!copies.has(context.sessionManager)) copies.set(context.sessionManager, pi);
      return copies.get(context.sessionManager) === pi ? handler(event, context) : undefined;
    });
  noteFailures(pi, on);
  if (existsSync(LAUNCHER)) callHooks(pi, on);
  on("session_shutdown", (_event, { sessionManager }) => void copies.delete(sessionManager));
}

/**
 * pi's own record of a failed request says neither that it was the last try nor when a limit resets. This adds both.
 * @type {(pi: Pi, on: Pi["on"]) => void}
 */
function noteFailures(pi, on) {
  let hasFailed = false;
  /** @type {Date | undefined} */
  let resetsAt;
  on("after_provider_response", ({ status, headers = {} }) => {
    resetsAt = status === 429 ? retryTime(headers["retry-after"] ?? "") : undefined;
  });
  on("turn_end", ({ message }) => {
    hasFailed = message?.stopReason === "error";
  });
  on("agent_settled", () => {
    if (hasFailed) pi.appendEntry(NAME, { gaveUp: true, resetsAt });
    [hasFailed, resetsAt] = [false, undefined];
  });
}

/**
 * The header is a number of seconds, or a date. An invalid date is written to JSON as null.
 * @param {string} header
 */
function retryTime(header) {
  return new Date(/^[\d.]+$/.test(header) ? Date.now() + Number(header) * 1000 : header);
}

/** @type {(pi: Pi, on: Pi["on"]) => void} */
function callHooks(pi, on) {
  /** @type {Promise<Reply>} */
  let lastCall = Promise.resolve({});
  let goesOn = false;
  /**
   * Not every call is waited for, so they are put in order here.
   * @type {(name: string, context: Context, source?: string) => Promise<Reply>}
   */
  const call = (hook_event_name, { cwd, sessionManager }, source) => {
    const [session_id, transcript_path] = [sessionManager.getSessionId(), sessionManager.getSessionFile()];
    // With --no-session there is nothing to record.
    if (transcript_path === undefined) return lastCall;
    return (lastCall = lastCall.then(() => runHook({ hook_event_name, session_id, transcript_path, cwd, source })));
  };

  on("session_start", (_event, context) => {
    const hasBegun = context.sessionManager.getEntries().some(({ type }) => type === "message");
    void call("session_start", context, hasBegun ? "resume" : "startup");
  });
  on("before_agent_start", async (_event, context) => {
    const reply = await call("before_agent_start", context);
    if (reply.notice) context.ui.notify(reply.notice, "warning");
    return { message: messageOf(reply) };
  });
  on("session_compact", async ({ willRetry }, context) => {
    const message = messageOf(await call("session_compact", context));
    // As steering it reaches the very next request, but would also make a turn that has just ended go on.
    if (message) pi.sendMessage(message, goesOn || willRetry ? {} : { triggerTurn: false });
  });
  on("turn_end", ({ message }, context) => {
    goesOn = message?.stopReason === "toolUse";
    void call("turn_end", context);
  });
  on("agent_settled", (_event, context) => void call("agent_settled", context));
  on("session_shutdown", async ({ reason }, context) => {
    if (reason !== "reload") await call("session_shutdown", context);
  });
}

/** @type {(reply: Reply) => Message | undefined} */
function messageOf({ hookSpecificOutput }) {
  const content = hookSpecificOutput?.additionalContext;
  return content ? { customType: NAME, content, display: false } : undefined;
}

/**
 * Never rejects: the turn goes on whatever happens.
 * @type {(payload: object) => Promise<Reply>}
 */
async function runHook(payload) {
  try {
    const child = spawn(LAUNCHER, ["hook", "pi"], { timeout: TIMEOUT_MS, stdio: ["pipe", "pipe", "ignore"] });
    for (const source of [child, child.stdin]) source.on("error", () => child.stdout.destroy());
    child.stdin.end(JSON.stringify(payload));
    return /** @type {Reply} */ (await json(child.stdout));
  } catch {
    return {};
  }
}
