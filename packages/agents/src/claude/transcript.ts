import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED, type Ending, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { contentText } from "../transcript/content.ts";
import type { Conversation, Reading, TranscriptFormat } from "../transcript/format.ts";
import { asRow, asRows, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { type Recent, remember, take } from "../transcript/recent.ts";
import { isoTime } from "../transcript/time.ts";
import { isInterruption, typedText } from "./prompt.ts";
import { claudeCall, claudeResult } from "./tools.ts";
import { emptyTree, enterPrompt, enterRow, laneOf, leaveRow, type Tree } from "./tree.ts";

const CONVERSATION_ROW = /^(?:user|assistant|attachment|system)$/;
const BOOKKEEPING_ROW =
  /^(?:queue-operation|last-prompt|(?:ai|custom)-title|summary|cost-state|(?:permission-)?mode|file-history-\w+|tools-used|call-started|atis-latch|api-request(?:-\w+)?|progress|agent-(?:name|color|setting)|pr-link|tag|worktree-state)$/;

interface State {
  tree: Tree;
  /** The tool that each unanswered call named. */
  calls: Recent<string>;
  /** The main line has facts that no ending has closed. */
  turnOpen: boolean;
  /** The rows that had no id of their own. */
  unnamedRows: number;
}

interface ReadRow {
  row: Row;
  uuid: string;
  at: string | undefined;
  facts: RunFact[];
}

export const claudeFormat: TranscriptFormat<State> = {
  name: "claude",
  recognises(row) {
    const type = asText(row.type) ?? "";
    if ((type === "user" || type === "assistant") && isRow(row.message)) return "uuid" in row || "sessionId" in row;
    if (CONVERSATION_ROW.test(type)) return "parentUuid" in row && "sessionId" in row;
    return BOOKKEEPING_ROW.test(type) && ("sessionId" in row || "leafUuid" in row || "snapshot" in row);
  },
  start: () => ({ tree: emptyTree(), calls: [], turnOpen: false, unnamedRows: 0 }),
  read(row, reading) {
    const type = asText(row.type) ?? "";
    reading.conversation.title = asText(row.customTitle ?? row.aiTitle) ?? reading.conversation.title;
    if (CONVERSATION_ROW.test(type)) readConversationRow(row, reading);
    else if (!BOOKKEEPING_ROW.test(type)) reading.unknown(type);
  },
};

function readConversationRow(row: Row, reading: Reading<State>): void {
  const { state, conversation } = reading;
  describe(conversation, row);
  const uuid = asText(row.uuid) ?? `${conversation.id}:${(state.unnamedRows += 1)}`;
  const inlineSubagent = row.isSidechain === true && conversation.parentId === undefined;
  const lane = inlineSubagent ? laneOf(state.tree, row, uuid) : undefined;
  const at = isoTime(row.timestamp);
  const facts = factsOf(row, state);
  if (lane === undefined) addToMainLine({ row, uuid, at, facts }, reading);
  else {
    for (const [index, fact] of facts.entries()) {
      reading.add({ key: `${uuid}:${index}`, at, fact, lane, delegated: fact.type === "message.user" });
    }
  }
}

function addToMainLine({ row, uuid, at, facts }: ReadRow, reading: Reading<State>): void {
  const { state } = reading;
  enterRow(state.tree, row);
  for (const [index, fact] of facts.entries()) {
    const key = `${uuid}:${index}`;
    const isPrompt = fact.type === "message.user";
    // A message queued during a turn is no point to go back to.
    const before = isPrompt && row.type === "user" ? enterPrompt(state.tree, row, key) : undefined;
    if (before !== undefined) reading.add({ key: `${key}:rewind`, at, before });
    state.turnOpen = fact.type !== "run.finished";
    reading.add({ key, at, fact, delegated: isPrompt && row.isSidechain === true });
  }
  const gaveEntries = facts.some((fact) => fact !== COMPLETED);
  leaveRow(state.tree, row, uuid, gaveEntries);
}

function describe(conversation: Conversation, row: Row): void {
  const agentId = row.isSidechain === true ? asText(row.agentId) : undefined;
  if (agentId !== undefined && conversation.id === undefined) {
    conversation.id = agentId;
    conversation.parentId = asText(row.sessionId);
  }
  if (row.isSidechain === true && conversation.parentId === undefined) return;
  if (conversation.parentId === undefined) conversation.id = asText(row.sessionId) ?? conversation.id;
  // Later rows follow the shell into subfolders.
  conversation.cwd ??= asText(row.cwd);
  conversation.gitBranch = asText(row.gitBranch) ?? conversation.gitBranch;
  const model = asText(asRow(row.message).model);
  if (model !== undefined && model !== "<synthetic>") conversation.model = model;
}

function factsOf(row: Row, state: State): RunFact[] {
  const message = asRow(row.message);
  if (row.type === "assistant") return replyFacts(row, message, state);
  if (row.type === "user") return userFacts(row, message.content, state);
  if (row.type === "system") return row.subtype === "turn_duration" && state.turnOpen ? [COMPLETED] : [];
  const queued = asRow(row.attachment);
  const isPrompt = queued.type === "queued_command" && (queued.commandMode ?? "prompt") === "prompt";
  return isPrompt ? promptFacts(queued, queued.prompt) : [];
}

function replyFacts(row: Row, message: Row, state: State): RunFact[] {
  if (row.isApiErrorMessage === true) return [errorEnding(row, contentText(message.content))];
  if (message.model === "<synthetic>") return [];
  const blocks = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
  const facts = asRows(blocks).flatMap((block): RunFact[] => {
    if (block.type === "text") return [{ type: "message.assistant", text: contentText(block) }];
    if (block.type !== "tool_use" && block.type !== "server_tool_use") return [];
    const call = { id: asText(block.id), name: asText(block.name) ?? "unknown", input: block.input };
    if (call.id !== undefined) remember(state.calls, call.id, call.name);
    return claudeCall(call);
  });
  return message.stop_reason === "end_turn" && facts.length > 0 ? [...facts, COMPLETED] : facts;
}

function errorEnding(row: Row, text: string): Ending {
  const ending = endingOnError(text, row.error, row.apiErrorStatus);
  // Version 1 put the epoch of the reset after its notice.
  return { ...ending, resets_at: isoTime(/limit reached\|(\d{10})$/.exec(text)?.[1]) };
}

function userFacts(row: Row, content: unknown, state: State): RunFact[] {
  if (row.isCompactSummary === true) return [{ type: "context.compacted", summary: summaryOf(contentText(content)) }];
  const results = asRows(content).filter((block) => block.type === "tool_result");
  const facts = results.flatMap((block) => claudeResult(block, take(state.calls, asText(block.tool_use_id))));
  if (isInterruption(content)) facts.push(INTERRUPTED);
  return results.length > 0 ? facts : [...facts, ...promptFacts(row, content)];
}

function promptFacts(row: Row, content: unknown): RunFact[] {
  const text = typedText(row, content);
  return text.trim() === "" ? [] : [{ type: "message.user", text }];
}

/** A summary comes between a line that introduces it and instructions to the model. */
function summaryOf(text: string): string {
  const body = text.replace(/^This session is being continued[^\n]*\n/, "");
  const end = body.search(
    /^(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from where)/m,
  );
  return (end < 0 ? body : body.slice(0, end)).trim();
}
