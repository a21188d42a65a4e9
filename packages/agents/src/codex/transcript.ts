import { contentText, countBlocks } from "../transcript/content.ts";
import type { TranscriptFormat } from "../transcript/format.ts";
import { asInteger, asRow, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { answersIn, noCalls, readCall, readCallOutput, readScriptItem } from "./calls.ts";
import { describeThread, describeTurn, nameThread } from "./describe.ts";
import { codexEnding, exhaustedUntil } from "./ending.ts";
import { addFacts, addGoal, addReply, addUsage, type CodexReading, goBack, type State } from "./entries.ts";
import { enterThread, enterTurn, nextKey, noKeys } from "./keys.ts";
import { readShownPrompt, readShownReply, readUnshownMessage, releaseHeld } from "./messages.ts";
import { countedUsage, recordedUsage } from "./usage.ts";

const ROW = /^(?:session_meta|event_msg|response_item|turn_context|compacted)$/;
const BOOKKEEPING_ROW = /^(?:world_state|inter_agent_communication\w*)$/;
const QUIET_MODEL_ITEM = /^(?:reasoning|additional_tools|agent_message|ghost_snapshot|compaction\w*)$/;
/** These repeat a call that is in the file already, unless a script made it. */
const QUIET_ITEM =
  /^(?:Reasoning|CommandExecution|FileChange|\w+ToolCall|ContextCompaction|SubAgentActivity|WebSearch|Image\w+|HookPrompt|Sleep|(?:Entered|Exited)ReviewMode)$/;
const QUIET_EVENT =
  /^(?:agent_reasoning\w*|context_compacted|thread_settings_applied|(?:entered|exited)_review_mode|item_started|turn_diff|warning|stream_error|view_image_tool_call|\w+_(?:begin|end))$/;

export const codexFormat: TranscriptFormat<State> = {
  name: "codex",
  recognises: (row) => ROW.test(asText(row.type) ?? "") && isRow(row.payload),
  start: () => ({
    keys: noKeys(),
    calls: noCalls(),
    usages: {},
    prompts: [],
    held: [],
    userCommands: [],
    firstOwnOrdinal: 0,
    turnOpen: false,
    hasShownMessages: false,
  }),
  read(row, reading) {
    const { state, conversation } = reading;
    if (row.continues !== true && (asInteger(row.ordinal) ?? Infinity) < state.firstOwnOrdinal) return reading.omit();
    state.keys.scope ||= reading.fingerprint(reading.file);
    const payload = asRow(row.payload);
    switch (row.type) {
      case "event_msg":
        return readEvent(payload, row, reading);
      case "response_item":
        return readModelItem(payload, row, reading);
      case "session_meta":
        return readMeta(payload, row, reading);
      case "token_usage_record":
        return addUsage(recordedUsage(state.usages, payload, conversation.model), row, reading);
      case "compacted": {
        const summary = (asText(payload.message) ?? "").replace(/^Another language model started[^\n]*\n/, "");
        return void addFacts([{ type: "context.compacted", summary }], row, reading);
      }
      case "turn_context":
        describeTurn(conversation, payload);
        return reading.omit();
      case "session_index":
        nameThread(conversation, payload.thread_name, isoTime(payload.updated_at) ?? new Date().toISOString());
        return reading.omit();
      default:
        return BOOKKEEPING_ROW.test(asText(row.type) ?? "") ? reading.omit() : reading.unknown(row.type);
    }
  },
};

/** `continues` marks the first row of a thread's further file. */
function readMeta(meta: Row, row: Row, reading: CodexReading): void {
  const { state, conversation } = reading;
  const continues = row.continues === true;
  if (conversation.id === undefined || continues)
    state.firstOwnOrdinal = asInteger(meta.subagent_history_start_ordinal) ?? 0;
  enterThread(state.keys, asText(meta.id), continues);
  describeThread(conversation, meta);
  if (!continues) return reading.omit();
  Object.assign(state, { usages: {}, task: undefined, held: [] });
  // After a revert, the file goes on from the middle of those before it.
  const kept = asInteger(asRow(meta.history_base).end_ordinal_exclusive) ?? Infinity;
  const dropped = state.prompts.filter(({ ordinal }) => ordinal !== undefined && ordinal >= kept).length;
  goBack(dropped, () => `${state.keys.scope}:${state.keys.thread?.visits}:revert`, row, reading);
}

function readEvent(event: Row, row: Row, reading: CodexReading): void {
  const { state, conversation } = reading;
  const item = asRow(event.item);
  switch (event.type === "item_completed" ? item.type : event.type) {
    case "user_message":
    case "UserMessage":
      return readShownPrompt(event.message ?? item.content, row, reading);
    case "agent_message":
    case "AgentMessage":
      return readShownReply(event.message ?? item.content, row, reading);
    case "Plan":
      state.proposedPlan = reading.pointer();
      return addReply(contentText(item.text), row, reading);
    case "task_complete":
    case "turn_aborted":
    case "error":
      if (state.hasShownMessages) releaseHeld(reading);
      return void addFacts(state.turnOpen ? [codexEnding(event, state.resetsAt)] : [], row, reading);
    case "token_count":
      state.resetsAt = exhaustedUntil(event);
      return addUsage(countedUsage(state.usages, event, conversation.model), row, reading);
    case "thread_rolled_back":
      return goBack(asInteger(event.num_turns) ?? 1, () => nextKey(state.keys, "rewind"), row, reading);
    case "thread_goal_updated":
      return addGoal(event, row, reading);
    case "thread_goal_cleared":
      state.goal = undefined;
      return reading.omit();
    case "task_started":
      enterTurn(state.keys, asText(event.turn_id));
      state.task = "started";
      return reading.omit();
    case "thread_name_updated":
      nameThread(conversation, event.thread_name, isoTime(row.timestamp));
      return reading.omit();
    default:
      if (event.type === "item_completed") return readItem(item, row, reading);
      return QUIET_EVENT.test(asText(event.type) ?? "")
        ? reading.omit()
        : reading.unknown(`event_msg/${asText(event.type)}`);
  }
}

function readItem(item: Row, row: Row, reading: CodexReading): void {
  if (QUIET_ITEM.test(asText(item.type) ?? "")) addFacts(readScriptItem(reading.state.calls, item), row, reading);
  else reading.unknown(`item/${asText(item.type)}`);
}

function readModelItem(item: Row, row: Row, reading: CodexReading): void {
  const { state } = reading;
  const type = asText(item.type) ?? "";
  const callId = (): string => asText(item.call_id ?? item.id) ?? nextKey(state.keys, "call");
  if (type === "message") readUnshownMessage(item, row, reading);
  else if (type.endsWith("_call")) {
    releaseHeld(reading);
    addFacts(readCall(reading, item, callId()), row, reading);
  } else if (type.endsWith("_output")) {
    const id = callId();
    const answers = answersIn(reading, item, id);
    if (Array.isArray(item.output)) countBlocks(reading, item.output);
    const key = addFacts(readCallOutput(state.calls, item, id), row, reading) ?? id;
    for (const [index, fact] of answers.entries()) {
      reading.add({ key: `${key}:answer:${index}`, at: isoTime(row.timestamp), fact });
    }
  } else if (QUIET_MODEL_ITEM.test(type)) reading.omit();
  else reading.unknown(`response_item/${type}`);
}
