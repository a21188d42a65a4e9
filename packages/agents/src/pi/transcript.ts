import type { RunFact } from "@agent-continuity/core/events/event";
import { OUR_NAME } from "../settings/commands.ts";
import { withoutOutcome } from "../tools/result.ts";
import { COMPLETED } from "../tools/stop.ts";
import { MAX_WAITING_COMMANDS, userShellCall, userShellResult } from "../tools/user-shell.ts";
import { countBlocks } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asInteger, asRow, asText, type Row } from "../transcript/loose-json.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { isoTime } from "../transcript/time.ts";
import { callsIn, compaction, endingOf, isCutOff, replyFacts, typedText, usageIn, withNote } from "./messages.ts";
import { piResult } from "./tools.ts";
import { addStep, emptyTree, isInTurn, isJump, jumpTo, leaveRow, ROOT, type Tree } from "./tree.ts";

const BOOKKEEPING_ROW = /^(?:thinking_level_change|custom_message|label)$/;
const HARNESS_ROLE = /^(?:system|custom|hookMessage|branchSummary|compactionSummary)$/;
/** pi takes a failed reply back at once if it will try again. */
const RETRY_QUIET_MS = 2000;

interface Place {
  key: string;
  at: string | undefined;
}

/** A row whose steps have to wait. */
type Held = Place & { row: RowPointer };

interface State {
  tree: Tree;
  /** In a file begun by the first version, rows are counted: they have no ids until pi opens it again and makes some up. */
  countedRows?: number | undefined;
  failure?: Held | undefined;
  userCommands: Held[];
}

export const piFormat: TranscriptFormat<State> = {
  name: "pi",
  recognises: (row) => row.type === "session" && "id" in row && "cwd" in row,
  start: () => ({ tree: emptyTree(), userCommands: [] }),
  read(row, reading) {
    if (row.type === "session") return readHeader(row, reading);
    const { state } = reading;
    const parent = row.parentId === null ? ROOT : asText(row.parentId);
    if (parent !== undefined && isJump(state.tree, parent)) {
      recordHeld(reading);
      jumpTo(reading, parent);
    }
    readRow(row, placeOf(row, state), reading);
    const id = asText(row.id);
    if (id !== undefined) leaveRow(state.tree, id);
  },
  finish(reading, quietMs) {
    if (quietMs(reading.state.failure?.at) >= RETRY_QUIET_MS) recordFailure(reading);
  },
  awaitsSilence: ({ failure }) => failure !== undefined,
};

function readHeader(header: Row, reading: Reading<State>): void {
  const { conversation, state } = reading;
  conversation.id ??= asText(header.id);
  conversation.cwd ??= asText(header.cwd);
  if ("modelId" in header || !("version" in header)) state.countedRows ??= 0;
  reading.omit();
}

/** An id has only eight digits, too few to tell all sessions apart by their first. */
function placeOf(row: Row, state: State): Place {
  const at = isoTime(row.timestamp);
  const name = state.countedRows === undefined ? asText(row.id) : (state.countedRows += 1);
  return { key: `${name}:${Date.parse(at ?? "").toString(36)}`, at };
}

function readRow(row: Row, place: Place, reading: Reading<State>): void {
  const { conversation, state } = reading;
  const summaryUsage = usageIn(row, conversation.model);
  switch (row.type) {
    case "message":
      return readMessage(asRow(row.message), place, reading);
    case "usage":
      return addFacts(summaryUsage, place, reading);
    case "compaction":
      // A context that overflowed is compacted, and then the turn goes on.
      state.failure = undefined;
      return addAside([compaction(row), ...summaryUsage], place, reading);
    case "branch_summary":
      // It tells of the branch that was left, which is recorded itself.
      return addAside(summaryUsage, place, reading);
    case "context_edit":
      state.failure = undefined;
      break;
    case "custom":
      if (row.customType === OUR_NAME) recordFailure(reading, row.data);
      break;
    case "model_change":
      conversation.model = asText(row.modelId) ?? conversation.model;
      break;
    case "session_info":
      Object.assign(conversation, { title: asText(row.name), titleByUser: true, titleAt: place.at });
      break;
    default:
      if (!BOOKKEEPING_ROW.test(asText(row.type) ?? "")) return reading.unknown(row.type);
  }
  reading.omit();
}

function readMessage(message: Row, place: Place, reading: Reading<State>): void {
  const { state, conversation } = reading;
  if (HARNESS_ROLE.test(asText(message.role) ?? "")) return reading.omit();
  countBlocks(reading, message.content, /^toolCall$/);
  switch (message.role) {
    case "user":
      return readPrompt(message, place, reading);
    case "assistant":
      return readReply(message, place, reading);
    case "toolResult":
      return addFacts([piResult(message), ...usageIn(message, conversation.model)], place, reading);
    case "bashExecution":
      // The output of `!!` is kept from pi's own model, and so from every other.
      if (message.excludeFromContext !== true) state.userCommands.push({ ...place, row: reading.pointer() });
      if (state.userCommands.length > MAX_WAITING_COMMANDS) state.userCommands.shift();
      return reading.omit();
    default:
      return reading.unknown(`message/${asText(message.role)}`);
  }
}

function readPrompt(message: Row, place: Place, reading: Reading<State>): void {
  const { tree } = reading.state;
  recordFailure(reading);
  // Its own time is when it was typed. A turn may also be open because pi was killed in it.
  const [typedAt, lastAt] = [isoTime(message.timestamp), tree.last?.at];
  const steers = isInTurn(tree) && typedAt !== undefined && lastAt !== undefined && typedAt <= lastAt;
  recordHeld(reading);
  const text = typedText(message.content);
  addFacts(
    text === "" ? [] : [{ type: "message.user", text, occasion: steers ? "mid_turn" : undefined }],
    place,
    reading,
  );
}

function readReply(message: Row, place: Place, reading: Reading<State>): void {
  const { state, conversation } = reading;
  conversation.model = asText(message.model) ?? conversation.model;
  const hasFailed = message.stopReason === "error";
  state.failure = hasFailed ? { ...place, row: reading.pointer() } : undefined;
  addFacts(replyFacts(message), place, reading);
  if (isCutOff(message)) callsIn(message).forEach(() => reading.omit());
  const ending = hasFailed ? undefined : endingOf(message);
  if (ending) addStep(reading, { key: `${place.key}:end`, at: place.at, fact: ending });
}

function addFacts(facts: RunFact[], { key, at }: Place, reading: Reading<State>): void {
  if (facts.length === 0) reading.omit();
  for (const [index, fact] of facts.entries()) addStep(reading, { key: `${key}:${index}`, at, fact });
}

/** What is done between turns must not leave a run going. */
function addAside(facts: RunFact[], place: Place, reading: Reading<State>): void {
  addFacts(facts.length === 0 || isInTurn(reading.state.tree) ? facts : [...facts, COMPLETED], place, reading);
}

function recordFailure(reading: Reading<State>, note?: unknown): void {
  const { failure } = reading.state;
  reading.state.failure = undefined;
  const ending = failure && endingOf(asRow(reading.rowAt(failure.row).message));
  if (ending) addStep(reading, { key: `${failure.key}:end`, at: failure.at, fact: withNote(ending, note) });
}

function recordHeld(reading: Reading<State>): void {
  recordFailure(reading);
  for (const { row, ...place } of reading.state.userCommands.splice(0)) {
    const { command, output, exitCode, cancelled } = asRow(reading.rowAt(row).message);
    const result = userShellResult(place.key, asText(output) ?? "", asInteger(exitCode) ?? null);
    const call = userShellCall(place.key, asText(command) ?? "");
    addFacts([...call, withoutOutcome(result, cancelled === true ? "cancelled" : undefined)], place, reading);
  }
}
