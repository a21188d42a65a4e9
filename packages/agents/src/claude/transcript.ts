import { COMPLETED } from "../tools/stop.ts";
import type { Entry, Reading, TranscriptFormat } from "../transcript/format.ts";
import { asRow, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { describe, readTitle } from "./describe.ts";
import { emptyQueue, noteAttachment, notePrompt, type Queue, readQueueOperation, recordAbsorbed } from "./queue.ts";
import { type RowFacts, rowFacts, type Turn } from "./row-facts.ts";
import { emptyTree, enterPrompt, enterRow, subagentOf, leaveRow, type Tree } from "./tree.ts";
import { noUsages, readUsage, settleUsage, type Usages } from "./usage.ts";
import { noteUserCommand, recordUserCommands, type UserCommand } from "./user-shell.ts";

const CONVERSATION_ROW = /^(?:user|assistant|attachment|system)$/;
const BOOKKEEPING_ROW =
  /^(?:queue-operation|last-prompt|(?:ai|custom)-title|summary|cost-state|(?:permission-)?mode|file-history-\w+|attribution-snapshot|content-replacement|tools-used|call-started|declined-call|atis-latch|api-request(?:-\w+)?|progress|agent-(?:name|color|setting)|pr-link|tag|worktree-state)$/;
/** After this long, rows that would have followed at once are not coming. */
const SETTLED_MS = 10 * 60_000;

interface State extends Turn {
  tree: Tree;
  queue: Queue;
  usages: Usages;
  userCommands: UserCommand[];
  titleOwner?: string | undefined;
  /** The rows that had no id of their own. */
  unnamedRows: number;
}

/** A row's id, its time, and its subagent if it is not of the main line. */
type Place = Omit<Entry, "fact">;

export const claudeFormat: TranscriptFormat<State> = {
  name: "claude",
  recognises(row) {
    // Other agents have borrowed its envelope, but not what is in it.
    if ("systemPayload" in row || "parts" in asRow(row.message)) return false;
    const type = asText(row.type) ?? "";
    if ((type === "user" || type === "assistant") && isRow(row.message)) return "uuid" in row || "sessionId" in row;
    if (CONVERSATION_ROW.test(type)) return "parentUuid" in row && "sessionId" in row;
    return BOOKKEEPING_ROW.test(type) && ("sessionId" in row || "leafUuid" in row || "snapshot" in row);
  },
  start: () => ({
    tree: emptyTree(),
    queue: emptyQueue(),
    usages: noUsages(),
    userCommands: [],
    calls: [],
    turnOpen: false,
    unnamedRows: 0,
  }),
  read(row, reading) {
    const type = asText(row.type) ?? "";
    readTitle(row, reading);
    if (CONVERSATION_ROW.test(type)) readConversationRow(row, reading);
    else if (type === "queue-operation") readQueueOperation(row, reading);
    else if (BOOKKEEPING_ROW.test(type)) reading.omit();
    else reading.unknown(type);
  },
  finish(reading, quietMs) {
    for (const [subagent, { at }] of reading.state.usages.growing.slice()) {
      if (quietMs(at) > SETTLED_MS) settleUsage(reading, subagent);
    }
    recordAbsorbed(reading, (at) => quietMs(at) > SETTLED_MS);
  },
};

function readConversationRow(row: Row, reading: Reading<State>): void {
  const { state, conversation } = reading;
  describe(row, reading);
  const key = asText(row.uuid) ?? `${conversation.id}:${(state.unnamedRows += 1)}`;
  const inlineSubagent = row.isSidechain === true && conversation.parentId === undefined;
  const place = {
    key,
    at: isoTime(row.timestamp),
    subagent: inlineSubagent ? subagentOf(state.tree, row, key) : undefined,
  };
  const facts = rowFacts(row, reading);
  const { listed, further = [] } = facts;

  if (!inlineSubagent) catchUp(row, facts, place.at, reading);
  if (!inlineSubagent && row.type === "user") noteUserCommand(row, key, reading);
  if (!inlineSubagent && row.type === "assistant" && listed.length > 0) recordUserCommands(reading);
  if (row.type === "assistant") readUsage(row, place, reading);
  if (inlineSubagent) addToSubagent(facts, place, reading);
  else addToMainLine(row, facts, place, reading);
  for (const [index, fact] of further.entries()) {
    reading.add({ ...place, key: `${key}:further:${index}`, fact }, { novel: true });
  }
  if (listed.length + further.length === 0) reading.omit();
}

/** Records what was held back, where this row shows that nothing more will come for it. */
function catchUp(row: Row, { listed }: RowFacts, at: string | undefined, reading: Reading<State>): void {
  const { queue } = reading.state;
  const { type, prompt } = asRow(row.attachment);
  const startsTurn = row.type === "user" && listed.some((fact) => fact?.type === "message.user");
  const endsTurn = row.type !== "assistant" && listed.some((fact) => fact?.type === "run.finished");
  if (type === "queued_command") noteAttachment(queue, prompt, listed.some(Boolean));
  else if (startsTurn) notePrompt(queue, asRow(row.message).content, at);
  if (startsTurn || endsTurn) settleUsage(reading);
  // The queue's rows are written at once, and can overtake those of a reply that came before them.
  const isPast = (absorbedAt: string | undefined): boolean => !at || !absorbedAt || absorbedAt <= at;
  if (startsTurn || endsTurn || row.type === "assistant") recordAbsorbed(reading, isPast);
}

function addToSubagent({ listed }: RowFacts, place: Place, reading: Reading<State>): void {
  for (const [index, fact] of listed.entries()) {
    if (fact) reading.add({ ...place, key: `${place.key}:${index}`, fact, delegated: fact.type === "message.user" });
    else reading.omit();
  }
}

function addToMainLine(row: Row, { listed }: RowFacts, { key: uuid, at }: Place, reading: Reading<State>): void {
  const { state } = reading;
  enterRow(state.tree, row);
  for (const [index, fact] of listed.entries()) {
    const key = `${uuid}:${index}`;
    const isPrompt = fact === null || fact.type === "message.user";
    // A message queued during a turn is no point to go back to.
    const before = isPrompt && row.type === "user" ? enterPrompt(state.tree, row, key) : undefined;
    if (before !== undefined) reading.add({ key: `${key}:rewind`, at, before });
    state.turnOpen = fact?.type !== "run.finished";
    if (fact) reading.add({ key, at, fact, delegated: isPrompt && row.isSidechain === true });
    else reading.omit(key);
  }
  const gaveEntries = listed.some((fact) => fact !== COMPLETED);
  leaveRow(state.tree, row, uuid, gaveEntries);
}
