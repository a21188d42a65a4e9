import type { RunFact } from "@agent-continuity/core/events/event";
import { contentText } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asInteger, asRow, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { type Calls, noCalls, readCall, readCallOutput, readScriptItem } from "./calls.ts";
import { codexEnding, exhaustedUntil } from "./ending.ts";

const ROW = /^(?:session_meta|event_msg|response_item|turn_context|compacted)$/;
const BOOKKEEPING_ROW = /^(?:world_state|token_usage_record|inter_agent_communication\w*)$/;
const QUIET_ITEM = /^(?:reasoning|additional_tools|agent_message|ghost_snapshot|compaction\w*)$/;
const QUIET_EVENT =
  /^(?:agent_reasoning\w*|context_compacted|thread_\w+|(?:entered|exited)_review_mode|item_started|turn_diff|warning|stream_error|view_image_tool_call|\w+_(?:begin|end))$/;
const HARNESS_TEXT =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|user_shell_command|user_action|subagent_notification|turn_aborted|skill)>)/;
const IDE_REQUEST = "## My request for Codex:";
const MAX_TURNS = 500;

interface State {
  /** What keys are counted in: the turn, else the first conversation that a fork replays. Old rows have no ids. */
  scope: string;
  counts: Record<string, number>;
  calls: Calls;
  /** The key of each turn's prompt, for a rollback. */
  prompts: string[];
  /** A subagent's file starts with a copy of its parent's rows, up to this ordinal. */
  firstOwnOrdinal: number;
  turnOpen: boolean;
  resetsAt?: string | undefined;
  /** Messages are stored twice: as the user saw them, and as the model did. Early files have only the latter. */
  hasShownMessages: boolean;
  heldPrompt?: string | undefined;
}

export const codexFormat: TranscriptFormat<State> = {
  name: "codex",
  recognises: (row) => ROW.test(asText(row.type) ?? "") && isRow(row.payload),
  start: () => ({
    scope: "",
    counts: {},
    calls: noCalls(),
    prompts: [],
    firstOwnOrdinal: 0,
    turnOpen: false,
    hasShownMessages: false,
  }),
  read(row, reading) {
    const { state } = reading;
    if ((asInteger(row.ordinal) ?? Infinity) < state.firstOwnOrdinal) return;
    state.scope ||= reading.fingerprint(reading.file);
    const payload = asRow(row.payload);
    const at = isoTime(row.timestamp);
    if (row.type === "event_msg" && payload.type === "thread_rolled_back") return rollBack(payload, at, reading);
    for (const fact of factsOf(row.type, payload, reading)) {
      const key = nextKey(state, fact.type);
      if (fact.type === "message.user") state.prompts = [...state.prompts.slice(1 - MAX_TURNS), key];
      if (fact.type !== "tool.returned") state.turnOpen = fact.type !== "run.finished";
      reading.add({ key, at, fact });
    }
  },
};

function nextKey(state: State, kind: string): string {
  state.counts[kind] = (state.counts[kind] ?? 0) + 1;
  return `${state.scope}:${kind}:${state.counts[kind]}`;
}

function enterScope(state: State, scope: string | undefined): void {
  if (scope === undefined || scope === state.scope) return;
  state.scope = scope;
  state.counts = {};
}

function factsOf(type: unknown, payload: Row, reading: Reading<State>): RunFact[] {
  if (type === "event_msg") return eventFacts(payload, reading);
  if (type === "response_item") return modelFacts(payload, reading);
  if (type === "compacted") {
    const summary = (asText(payload.message) ?? "").replace(/^Another language model started[^\n]*\n/, "");
    return [{ type: "context.compacted", summary }];
  }
  if (type === "session_meta") readMeta(payload, reading);
  else if (type === "turn_context") reading.conversation.model = asText(payload.model) ?? reading.conversation.model;
  else if (!BOOKKEEPING_ROW.test(asText(type) ?? "")) reading.unknown(type);
  return [];
}

function readMeta(meta: Row, { state, conversation }: Reading<State>): void {
  if (Object.keys(state.counts).length === 0) enterScope(state, asText(meta.id));
  if (conversation.id !== undefined) return;
  conversation.id = asText(meta.id);
  conversation.cwd = asText(meta.cwd);
  conversation.gitBranch = asText(asRow(meta.git).branch);
  conversation.remote = asText(asRow(meta.git).repository_url);
  conversation.parentId = parentThread(meta);
  state.firstOwnOrdinal = asInteger(meta.subagent_history_start_ordinal) ?? 0;
}

/** The thread that started this one as a subagent. */
export function parentThread(meta: Row): string | undefined {
  const spawn = asRow(asRow(asRow(meta.source).subagent).thread_spawn);
  return asText(meta.parent_thread_id ?? spawn.parent_thread_id);
}

function eventFacts(event: Row, reading: Reading<State>): RunFact[] {
  const { state, conversation } = reading;
  const item = asRow(event.item);
  switch (event.type === "item_completed" ? item.type : event.type) {
    case "user_message":
    case "UserMessage":
      return shown(state, prompt(contentText(event.message ?? item.content)));
    case "agent_message":
    case "AgentMessage":
      return shown(state, [{ type: "message.assistant", text: contentText(event.message ?? item.content) }]);
    case "Plan":
      return [{ type: "message.assistant", text: contentText(item.text) }];
    case "task_complete":
    case "turn_aborted":
    case "error":
      return state.turnOpen ? [codexEnding(event, state.resetsAt)] : [];
    case "task_started":
      enterScope(state, asText(event.turn_id));
      return [];
    case "token_count":
      state.resetsAt = exhaustedUntil(event);
      return [];
    case "thread_name_updated":
      conversation.title = asText(event.thread_name);
      return [];
    default:
      if (event.type === "item_completed") return readScriptItem(state.calls, item);
      if (!QUIET_EVENT.test(asText(event.type) ?? "")) reading.unknown(`event_msg/${asText(event.type)}`);
      return [];
  }
}

function shown(state: State, facts: RunFact[]): RunFact[] {
  state.hasShownMessages = true;
  state.heldPrompt = undefined;
  return facts;
}

function prompt(text: string): RunFact[] {
  if (HARNESS_TEXT.test(text)) return [];
  const request = /^\s*# (?:Context from my IDE|Files mentioned|Selected text|In app browser)/.test(text)
    ? text.indexOf(IDE_REQUEST)
    : -1;
  return [{ type: "message.user", text: request < 0 ? text : text.slice(request + IDE_REQUEST.length).trim() }];
}

function modelFacts(item: Row, reading: Reading<State>): RunFact[] {
  const { state } = reading;
  const type = asText(item.type) ?? "";
  if (type === "message") return state.hasShownMessages ? [] : unshownMessage(item, state);
  const id = (): string => asText(item.call_id ?? item.id) ?? nextKey(state, "call");
  if (type.endsWith("_call")) return [...releasePrompt(state), ...readCall(state.calls, item, id())];
  if (type.endsWith("_output")) return readCallOutput(state.calls, item, id());
  if (!QUIET_ITEM.test(type)) reading.unknown(`response_item/${type}`);
  return [];
}

/** A prompt is held until the model answers it, since its shown copy may be the very next row. */
function unshownMessage(item: Row, state: State): RunFact[] {
  const text = contentText(item.content);
  if (item.role === "assistant") return [...releasePrompt(state), { type: "message.assistant", text }];
  if (item.role === "user" && !HARNESS_TEXT.test(text)) state.heldPrompt = text;
  return [];
}

function releasePrompt(state: State): RunFact[] {
  const held = state.heldPrompt;
  state.heldPrompt = undefined;
  return held === undefined ? [] : prompt(held);
}

function rollBack(event: Row, at: string | undefined, reading: Reading<State>): void {
  const turns = asInteger(event.num_turns) ?? 1;
  const [before] = turns > 0 ? reading.state.prompts.splice(-turns) : [];
  if (before !== undefined) reading.add({ key: nextKey(reading.state, "rewind"), at, before });
}
