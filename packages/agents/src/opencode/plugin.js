// agent-continuity: tells `agent-continuity hook opencode` when a session moves, and passes on the context it gives.
// It sends ids, never text. For someone who has not installed agent-continuity it does nothing.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

/**
 * @typedef {{ systemMessage?: string, hookSpecificOutput?: { additionalContext?: string } }} Reply
 * @typedef {{ tui: { showToast(toast: object): Promise<unknown> } }} Client
 * @typedef {{ sessionID: string }} InSession
 * @typedef {{ type: string, properties: InSession & { info?: { parentID?: string }, status?: { type: string, next?: number } } }} Event
 * @typedef {{ id: string, type: string, metadata?: object, [field: string]: unknown }} Part
 */

const LAUNCHER = path.join(homedir(), ".agents/bin/agent-continuity");
const TIMEOUT_MS = 10_000;
const NOTICE_MS = 60_000;

/**
 * Resolves to the reply that the hook gave, or to null. It never rejects: the turn goes on whatever happens.
 * @param {object} payload
 * @returns {Promise<Reply | null>}
 */
function runHook(payload) {
  return new Promise((resolve) => {
    const child = execFile(LAUNCHER, ["hook", "opencode"], { timeout: TIMEOUT_MS }, (_error, stdout) => {
      try {
        resolve(JSON.parse(stdout));
      } catch {
        resolve(null);
      }
    });
    child.stdin?.on("error", () => resolve(null));
    child.stdin?.end(JSON.stringify(payload));
  }).catch(() => null);
}

/**
 * @param {Client} client
 * @param {string} message
 */
function showToUser(client, message) {
  client.tui.showToast({ body: { message, variant: "warning", duration: NOTICE_MS } }).catch(() => {});
}

/** @param {Event} event */
function isWanted({ type, properties }) {
  if (type === "session.status") return properties.status?.type === "retry";
  return ["session.created", "session.compacted", "session.idle"].includes(type);
}

/** @param {{ directory: string, client: Client }} opencode */
export const AgentContinuity = async ({ directory, client }) => {
  if (!existsSync(LAUNCHER)) return {};
  const parents = new Map();
  const lastCalls = new Map();
  const packetsAfterCompaction = new Map();

  /**
   * OpenCode does not wait for event handlers, so each session's calls are put in order here.
   * @param {string} sessionID
   * @param {string} hook
   * @param {object} args
   * @returns {Promise<string | null>}
   */
  function send(sessionID, hook, args) {
    // A subagent is recorded along with its parent, for which all that it does is a tool's work.
    const parent = parents.get(sessionID);
    if (parent) return send(parent, "tool.execute.after", { input: { sessionID: parent } });
    const payload = { hook, args, cwd: directory };
    const call = Promise.resolve(lastCalls.get(sessionID)).then(async () => {
      const reply = await runHook(payload);
      if (reply?.systemMessage) showToUser(client, reply.systemMessage);
      return reply?.hookSpecificOutput?.additionalContext ?? null;
    });
    lastCalls.set(sessionID, call);
    return call;
  }

  return {
    /** @param {{ event: Event }} input */
    event: async ({ event }) => {
      if (!isWanted(event)) return;
      const { sessionID, info, status } = event.properties;
      if (info?.parentID) parents.set(sessionID, info.parentID);
      const args = { type: event.type, properties: { sessionID, status: { next: status?.next } } };
      const reply = send(sessionID, "event", args);
      if (event.type === "session.compacted") packetsAfterCompaction.set(sessionID, reply);
      await reply;
    },
    /** @param {InSession} input */
    "tool.execute.after": async ({ sessionID }) => {
      void send(sessionID, "tool.execute.after", { input: { sessionID } });
    },
    // OpenCode stores a command's filled template as the user's message, and nowhere what was typed.
    /** @param {{ command: string, arguments: string }} input @param {{ parts: Part[] }} output */
    "command.execute.before": async ({ command, arguments: words }, { parts }) => {
      const filled = parts.find(({ type }) => type === "text");
      if (filled) filled.metadata = { ...filled.metadata, "agent-continuity": { command, words } };
    },
    /** @param {InSession} input @param {{ message: { id: string }, parts: Part[] }} output */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const text = await send(sessionID, "chat.message", { input: { sessionID } });
      const lastId = parts.at(-1)?.id;
      if (text === null || lastId === undefined) return;
      // Parts are ordered by id, and ours goes after the user's.
      const id = `${lastId.slice(0, -4)}zzzz`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text });
    },
    // After compaction OpenCode carries on with no prompt, so the packet goes with the system text.
    /** @param {InSession} input @param {{ system: string[] }} output */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const packet = await packetsAfterCompaction.get(sessionID);
      if (packet) system.push(packet);
    },
  };
};
