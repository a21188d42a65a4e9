import path from "node:path";
import { COMPLETED, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { usageOf } from "../tools/usage.ts";
import { contentText, countBlocks } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asId, asInteger, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember } from "../transcript/recent.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import { callParts } from "./call-parts.ts";
import { type Part, userParts } from "./prompt.ts";
import { isUserCommand, noteUserCommand, recordUserCommands } from "./user-shell.ts";

const MAX_MESSAGES = 1000;
const MAX_GIVEN_KEYS = 384;
/** What Gemini CLI itself writes on resuming a turn that was cut off. */
const NO_REPLY = "[The previous response was interrupted before it completed.]";
/** A reply is written before its calls are, so only a pause or the next prompt shows that it ended the turn. */
const TURN_END_QUIET_MS = 10_000;

interface State {
  /** A message is written up to three times. For each recent one: the key of its first entry. */
  firstKeys: Recent<string>;
  givenKeys: Recent<true>;
  drafts: Recent<RowPointer>;
  userCommands: Recent<RowPointer>;
  /** After a compression come copies of recent turns under new ids, up to the patch that removes the old ones. */
  inCopies: boolean;
  lastReply?: { key: string; at: string | undefined } | undefined;
}

export const geminiFormat: TranscriptFormat<State> = {
  name: "gemini",
  recognises: (row) => ("sessionId" in row && "projectHash" in row) || (row.type === "gemini" && "id" in row),
  start: () => ({ firstKeys: [], givenKeys: [], drafts: [], userCommands: [], inCopies: false }),
  read(row, reading) {
    if ("type" in row) readMessage(row, reading);
    else if ("sessionId" in row) readHeader(row, reading);
    else if ("$rewindTo" in row) rewind(asId(row.$rewindTo), reading);
    else if ("$set" in row || "$patch" in row) readUpdate(row, reading);
    else reading.unknown(Object.keys(row)[0]);
  },
  finish(reading, quietMs) {
    if (quietMs(reading.state.lastReply?.at) >= TURN_END_QUIET_MS) endTurn(reading);
  },
};

function endTurn(reading: Reading<State>): void {
  const reply = reading.state.lastReply;
  if (reply) reading.add({ key: `${reply.key}:end`, at: reply.at, fact: COMPLETED });
}

function readHeader(header: Row, reading: Reading<State>): void {
  const { conversation } = reading;
  conversation.id ??= asText(header.sessionId);
  conversation.title = asText(header.summary);
  if (header.kind === "subagent") conversation.parentId = path.basename(path.dirname(reading.file));
  reading.omit();
}

/** Patches only reshape or drop what the model is shown, so the history is what the messages themselves said. */
function readUpdate(row: Row, reading: Reading<State>): void {
  const set = asRow(row.$set);
  for (const message of asRows(set.messages)) readMessage(message, reading);
  reading.conversation.title = asText(set.summary) ?? reading.conversation.title;
  if ("$patch" in row || "messages" in set) reading.state.inCopies = false;
  reading.omit();
}

function rewind(id: string | undefined, reading: Reading<State>): void {
  const before = recall(reading.state.firstKeys, id);
  reading.state.lastReply = undefined;
  if (before === undefined) reading.omit();
  else reading.add({ key: `${before}:rewind`, before });
}

function readMessage(message: Row, reading: Reading<State>): void {
  const { state, conversation } = reading;
  // No copy has these fields.
  if ("model" in message || "displayContent" in message || message.type === "info") state.inCopies = false;
  if (state.inCopies) return reading.omit();
  conversation.model = asText(message.model) ?? conversation.model;
  const id = asId(message.id) ?? reading.fingerprint(JSON.stringify(message));
  if (isUserCommand(message) && !recall(state.givenKeys, `${id}:shell`)) {
    remember(state.givenKeys, `${id}:shell`, true, MAX_GIVEN_KEYS);
    return noteUserCommand(id, reading);
  }
  const parts = partsOf(message, reading)?.filter(([name]) => !recall(state.givenKeys, `${id}:${name}`));
  if (!parts) return reading.unknown(message.type);
  if (parts.length === 0) reading.omit();
  else if (message.type === "gemini") recordUserCommands(reading);
  for (const part of parts) addPart(id, part, isoTime(message.timestamp), reading);
}

function addPart(
  id: string,
  [name, fact, ownTime]: Part,
  messageTime: string | undefined,
  reading: Reading<State>,
): void {
  const { state, conversation } = reading;
  const [key, at] = [`${id}:${name}`, ownTime ?? messageTime];
  const isPrompt = name === "text" && fact?.type !== "message.assistant";
  if (isPrompt && fact?.type === "message.user" && !fact.occasion) endTurn(reading);
  remember(state.givenKeys, key, true, MAX_GIVEN_KEYS);
  if (isPrompt) remember(state.firstKeys, id, key, MAX_MESSAGES);
  if (fact?.type !== "usage.reported") {
    state.inCopies = fact?.type === "context.compacted";
    state.lastReply = fact?.type === "message.assistant" ? { key, at } : undefined;
  }
  if (!fact) return reading.omit(key);
  reading.add({ key, at, fact, delegated: isPrompt && conversation.parentId !== undefined }, { record: id });
}

function partsOf(message: Row, reading: Reading<State>): Part[] | undefined {
  const text = contentText(message.content);
  // Calls and their results are read from `toolCalls`.
  countBlocks(reading, message.content, /^function(?:Call|Response)$/);
  switch (message.type) {
    case "user":
      return userParts(message);
    case "gemini": {
      const reply: Part[] = ["", NO_REPLY].includes(text.trim()) ? [] : [["text", { type: "message.assistant", text }]];
      const calls = asRows(message.toolCalls).flatMap((call, index) => callParts(call, index, reading));
      return [...reply, ...usageParts(message), ...calls];
    }
    case "error":
      return text.includes("API Error") ? [["end", endingOnError(text)]] : [];
    case "info":
    case "warning":
      return text.startsWith("Request cancelled") ? [["end", INTERRUPTED]] : [];
    default:
      return undefined;
  }
}

function usageParts({ tokens, model }: Row): Part[] {
  const { input, tool, output, thoughts, cached } = asRow(tokens);
  const prompt = (asInteger(input) ?? 0) + (asInteger(tool) ?? 0);
  const usage = usageOf({ model, prompt, output, reasoning: thoughts, cacheRead: cached });
  return usage ? [["usage", usage]] : [];
}
