import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED } from "../tools/stop.ts";
import { said } from "../tools/words.ts";
import { contentText, countBlocks, taggedText } from "../transcript/content.ts";
import type { Entry, Reading, TranscriptFormat } from "../transcript/format.ts";
import { asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { recall, type Recent, remember } from "../transcript/recent.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import { type Failure, hasStood, readRequest, recordFailure } from "./requests.ts";
import { notifiedFacts, replyFacts, resultFacts, type Turn, typedText } from "./turn.ts";

const BOOKKEEPING =
  /^(?:\w+_snapshot|session_\w+|at_command|turn_result|goal_turn_end|branch_checkpoint|background_task_completed|user_text_elements|parent_session|omni_recall|agent_\w+)$/;
const SUMMARY_TRAILER = "\n\nResume the prior task using the summary above.";
const MAX_PROMPTS = 400;

type Place = Pick<Entry, "key" | "at">;

interface State extends Turn {
  /** For the row before each prompt, that prompt's key. */
  promptParents: Recent<string>;
  /** The row of a slash command whose expansion is the next prompt. */
  command?: RowPointer | undefined;
  failure?: Failure | undefined;
}

export const qwenFormat: TranscriptFormat<State> = {
  name: "qwen",
  recognises: (row) => "uuid" in row && "sessionId" in row && ("systemPayload" in row || "parts" in asRow(row.message)),
  start: () => ({ calls: [], shells: [], promptParents: [], isAnswered: false, isOpen: false }),
  read(row, reading) {
    describe(row, reading);
    const place = { key: asText(row.uuid) ?? reading.fingerprint(JSON.stringify(row)), at: isoTime(row.timestamp) };
    if (row.type === "system") return readSystemRow(row, place, reading);
    countBlocks(reading, asRow(row.message).parts, /^function(?:Call|Response)$/);
    if (row.type === "user") readUserRow(row, place, reading);
    else if (row.type === "assistant" || row.type === "tool_result") readWork(row, place, reading);
    else reading.unknown(row.type);
  },
  finish(reading, quietMs) {
    if (hasStood(reading, quietMs)) recordFailure(reading);
  },
  awaitsSilence: ({ failure }) => failure?.isRecorded === false,
};

function describe(row: Row, { conversation }: Reading<State>): void {
  const agentId = row.isSidechain === true ? asText(row.agentId) : undefined;
  if (agentId !== undefined) conversation.parentId ??= asText(row.sessionId);
  conversation.id ??= agentId ?? asText(row.sessionId);
  conversation.cwd = asText(row.cwd) ?? conversation.cwd;
  conversation.gitBranch = asText(row.gitBranch) ?? conversation.gitBranch;
  conversation.model = asText(row.model) ?? conversation.model;
}

function readUserRow(row: Row, place: Place, reading: Reading<State>): void {
  const { state } = reading;
  const { parts } = asRow(row.message);
  if (row.subtype === "mid_turn_user_message") return addFacts(said("mid_turn", typedText(parts)), place, reading);
  if (row.subtype === "notification") return addFacts(notifiedFacts(parts, state), place, reading);
  if (row.subtype === "cron" || row.subtype === "goal_runtime") return reading.omit();

  recordFailure(reading);
  const command = state.command && asText(asRow(reading.rowAt(state.command).systemPayload).rawCommand);
  Object.assign(state, { failure: undefined, command: undefined, calls: [], isAnswered: false });
  remember(state.promptParents, asText(row.parentUuid) ?? "root", `${place.key}:0`, MAX_PROMPTS);
  addFacts(said(undefined, command ?? typedText(parts)), place, reading);
}

function readWork(row: Row, place: Place, reading: Reading<State>): void {
  Object.assign(reading.state, { failure: undefined, command: undefined });
  addFacts((row.type === "assistant" ? replyFacts : resultFacts)(row, reading.state), place, reading);
}

function readSystemRow(row: Row, place: Place, reading: Reading<State>): void {
  const { state, conversation } = reading;
  const payload = asRow(row.systemPayload);
  switch (row.subtype) {
    case "ui_telemetry":
      return addFacts(readRequest(row, place, reading), place, reading);
    case "chat_compression":
      return addFacts([...compaction(payload), ...(state.isOpen ? [] : [COMPLETED])], place, reading);
    case "goal_state": {
      const isSet = payload.cause === "create" || payload.cause === "edit" || payload.cause === "replace";
      return addFacts(isSet ? said("goal", asRow(asRow(payload.snapshot).goal).objective) : [], place, reading);
    }
    case "rewind": {
      recordFailure(reading);
      const before = recall(state.promptParents, asText(row.parentUuid) ?? "root");
      if (before !== undefined) return reading.add({ ...place, before });
      break;
    }
    case "slash_command":
      if (payload.phase === "invocation") state.command = payload.sentToModel === true ? reading.pointer() : undefined;
      break;
    case "custom_title":
      Object.assign(conversation, { title: asText(payload.customTitle), titleByUser: payload.titleSource !== "auto" });
      break;
    default:
      if (!BOOKKEEPING.test(asText(row.subtype) ?? "")) return reading.unknown(`system/${asText(row.subtype)}`);
  }
  reading.omit();
}

/** The history that is kept opens with the summary. */
function compaction({ compressedHistory }: Row): RunFact[] {
  const [text = "", trailer] = contentText(asRows(compressedHistory)[0]?.parts).split(SUMMARY_TRAILER, 2);
  // Without either mark nothing was summarised: old results were only dropped.
  const summary = taggedText(text, "state_snapshot") ?? (trailer === undefined ? "" : text);
  return [{ type: "context.compacted", summary }];
}

function addFacts(facts: RunFact[], { key, at }: Place, reading: Reading<State>): void {
  if (facts.length === 0) reading.omit();
  for (const [index, fact] of facts.entries()) {
    const delegated = fact.type === "message.user" && reading.conversation.parentId !== undefined;
    reading.add({ key: `${key}:${index}`, at, fact, delegated });
    if (fact.type !== "usage.reported") reading.state.isOpen = fact.type !== "run.finished";
  }
}
