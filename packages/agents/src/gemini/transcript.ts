import path from "node:path";
import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { contentBlocks, contentText, taggedText, withoutElements } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asId, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember } from "../transcript/recent.ts";
import { isoTime } from "../transcript/time.ts";
import { geminiCall, geminiResult } from "./tools.ts";

const INJECTED_TAG = /^(?:session_context|hook_context|loaded_context)$/;
const HARNESS_TEXT =
  /^(?:This is the Gemini CLI\. We are setting up|System: Please continue|I ran the following shell command:)/;
const REFERENCED_FILES = "--- Content from referenced files ---";
const SETTLED_CALL = /^(?:success|error|cancelled)$/;
const MAX_MESSAGES = 1000;
/** A reply is written before its calls are, so only a pause shows that it ended the turn. */
const TURN_END_QUIET_MS = 10_000;

interface State {
  /** A message is written up to three times. For each recent one: the key of its first entry. */
  firstKeys: Recent<string>;
  givenKeys: Recent<true>;
  /** After a compression come copies of recent turns under new ids, up to the patch that removes the old ones. */
  inCopies: boolean;
  lastReply?: { key: string; at: string | undefined } | undefined;
}

export const geminiFormat: TranscriptFormat<State> = {
  name: "gemini",
  recognises: (row) => ("sessionId" in row && "projectHash" in row) || (row.type === "gemini" && "id" in row),
  start: () => ({ firstKeys: [], givenKeys: [], inCopies: false }),
  read(row, reading) {
    if ("type" in row) readMessage(row, reading);
    else if ("sessionId" in row) readHeader(row, reading);
    else if ("$rewindTo" in row) rewind(asId(row.$rewindTo), reading);
    else if ("$set" in row || "$patch" in row) readUpdate(row, reading);
    else reading.unknown(Object.keys(row)[0]);
  },
  finish(reading, quietMs) {
    const reply = reading.state.lastReply;
    if (!reply || quietMs(reply.at) < TURN_END_QUIET_MS) return;
    reading.add({ key: `${reply.key}:end`, at: reply.at, fact: COMPLETED });
  },
};

function readHeader(header: Row, reading: Reading<State>): void {
  const { conversation } = reading;
  conversation.id ??= asText(header.sessionId);
  conversation.title = asText(header.summary);
  if (header.kind === "subagent") conversation.parentId = path.basename(path.dirname(reading.file));
}

/** Patches only reshape or drop what the model is shown, so the history is what the messages themselves said. */
function readUpdate(row: Row, reading: Reading<State>): void {
  const set = asRow(row.$set);
  for (const message of asRows(set.messages)) readMessage(message, reading);
  reading.conversation.title = asText(set.summary) ?? reading.conversation.title;
  if ("$patch" in row || "messages" in set) reading.state.inCopies = false;
}

function rewind(id: string | undefined, reading: Reading<State>): void {
  const before = recall(reading.state.firstKeys, id);
  reading.state.lastReply = undefined;
  if (before !== undefined) reading.add({ key: `${before}:rewind`, before });
}

function readMessage(message: Row, reading: Reading<State>): void {
  const { state, conversation } = reading;
  // No copy has these fields.
  if ("model" in message || "displayContent" in message || message.type === "info") state.inCopies = false;
  if (state.inCopies) return;
  conversation.model = asText(message.model) ?? conversation.model;
  const id = asId(message.id) ?? reading.fingerprint(JSON.stringify(message));
  const at = isoTime(message.timestamp);

  for (const [part, fact] of factsOf(message, reading)) {
    const key = `${id}:${part}`;
    if (recall(state.givenKeys, key)) continue;
    remember(state.givenKeys, key, true, 256);
    if (fact.type === "message.user") remember(state.firstKeys, id, key, MAX_MESSAGES);
    state.inCopies = fact.type === "context.compacted";
    state.lastReply = fact.type === "message.assistant" ? { key, at } : undefined;
    reading.add({ key, at, fact, delegated: conversation.parentId !== undefined && fact.type === "message.user" });
  }
}

type Part = [name: string, fact: RunFact];

function factsOf(message: Row, reading: Reading<State>): Part[] {
  const text = contentText(message.content);
  switch (message.type) {
    case "user":
      return userParts(message);
    case "gemini": {
      const calls = asRows(message.toolCalls).flatMap(callParts);
      return text.trim() === "" ? calls : [["text", { type: "message.assistant", text }], ...calls];
    }
    case "error":
      return text.includes("API Error") ? [["end", endingOnError(text)]] : [];
    case "info":
    case "warning":
      return text.startsWith("Request cancelled") ? [["end", INTERRUPTED]] : [];
    default:
      reading.unknown(message.type);
      return [];
  }
}

function userParts(message: Row): Part[] {
  if (asRows(message.content).some((part) => "functionResponse" in part)) return [];
  const whole = contentBlocks(message.displayContent ?? message.content).join("\n");
  const typed = withoutElements(whole.split(REFERENCED_FILES, 1)[0] ?? "", (tag) => INJECTED_TAG.test(tag)).trim();
  const isSnapshot = /^<(?:state_snapshot|scratchpad)>/.test(typed);
  if (isSnapshot)
    return [["summary", { type: "context.compacted", summary: taggedText(typed, "state_snapshot") ?? "" }]];
  return typed === "" || HARNESS_TEXT.test(typed) ? [] : [["text", { type: "message.user", text: typed }]];
}

function callParts(given: Row, index: number): Part[] {
  const call = { id: asText(given.id), name: asText(given.name) ?? "unknown", input: given.args };
  const facts = geminiCall(call);
  if (SETTLED_CALL.test(asText(given.status) ?? ""))
    facts.push(geminiResult(call, resultText(given), given.status !== "success"));
  return facts.map((fact) => [`${call.id ?? index}:${fact.type}`, fact]);
}

function resultText(call: Row): string {
  const responses = asRows(call.result).map((part) => asRow(asRow(part.functionResponse).response));
  return (
    contentText(responses.map(({ output, error }) => output ?? error)) ||
    contentText(call.result) ||
    contentText(call.resultDisplay)
  );
}
