import { COMPLETED, type Ending, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { type Usage, usageOf } from "../tools/usage.ts";
import { contentText } from "../transcript/content.ts";
import type { Entry, Reading, TranscriptFormat } from "../transcript/format.ts";
import { asId, asInteger, asList, asRow, asRows, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { type CustomCommand, customCommands } from "./custom-commands.ts";
import { STALLED } from "./limit.ts";
import { commandWords, typedText } from "./prompt.ts";
import { opencodeToolPart } from "./tools.ts";

const READ_PART = /^(?:text|tool|file|subtask)$/;
const QUIET_PART = /^(?:reasoning|step-start|step-finish|patch|compaction|snapshot|agent|retry)$/;
/** A reply that stays empty for this long is taken for a usage limit. */
const STALLED_MS = 60_000;

/** A reply that never completed may have died with its process, so it is taken to be at work only this long. */
const LONGEST_REPLY_MS = 10 * 60_000;

interface State {
  project: string;
  /** Tells apart messages of one role that were made in the same millisecond. */
  previous?: { stamp: string; repeats: number };
  /** When the latest reply ended, in epoch milliseconds. */
  busyUntil?: number | undefined;
  emptyReply?: { key: string; at: string | undefined } | undefined;
}

/** Looked up once for each reading. They are text, and so no part of its state. */
const COMMANDS = new WeakMap<Reading<State>, CustomCommand[]>();

type Add = (entry: Entry, novel?: boolean) => void;

export const opencodeFormat: TranscriptFormat<State> = {
  name: "opencode",
  recognises: (row) => isRow(row.info) && (Array.isArray(row.parts) || (asText(row.info.id) ?? "").startsWith("ses_")),
  start: () => ({ project: "" }),
  read(row, reading) {
    const info = asRow(row.info);
    if (info.role === "user" || info.role === "assistant") readMessage(info, asList(row.parts).map(asRow), reading);
    else if (isRow(row.info) && !("role" in info)) readSession(info, reading);
    else reading.unknown(info.role);
  },
  finish(reading, quietMs) {
    const reply = reading.state.emptyReply;
    if (reply && quietMs(reply.at) > STALLED_MS) reading.add({ ...reply, fact: STALLED });
  },
};

function readSession(info: Row, reading: Reading<State>): void {
  const { conversation, state } = reading;
  const title = asText(info.title);
  state.project = asText(info.projectID) ?? "";
  state.previous = undefined;
  conversation.id = asText(info.id);
  conversation.cwd = asText(info.directory);
  conversation.parentId = asText(info.parentID);
  conversation.title = title?.startsWith("New session - ") ? undefined : title;
  conversation.headless = isHeadless(info);
  reading.omit();
}

/** `opencode run` has no one to ask, and so forbids the session to. */
export function isHeadless({ permission }: Row): boolean {
  return asRows(permission).some((rule) => rule.permission === "question" && rule.action === "deny");
}

function readMessage(info: Row, parts: Row[], reading: Reading<State>): void {
  const { state, conversation } = reading;
  const time = asRow(info.time);
  const key = messageKey(state, `${asText(info.role)}:${asId(time.created ?? info.id)}`);
  const at = isoTime(time.created);
  conversation.model = asText(info.modelID ?? asRow(info.model).modelID) ?? conversation.model;
  state.emptyReply = undefined;
  for (const { type } of parts) {
    if (QUIET_PART.test(asText(type) ?? "")) reading.omit();
    else if (!READ_PART.test(asText(type) ?? "")) reading.unknown(`part/${asText(type)}`);
  }
  const add: Add = (entry, novel) => reading.add(entry, { novel, record: asText(info.id) ?? key });
  const created = asInteger(time.created) ?? NaN;

  if (info.role === "user") {
    const delegated = conversation.parentId !== undefined;
    const occasion = created < (state.busyUntil ?? 0) ? "mid_turn" : undefined;
    const commands = commandsOf(reading);
    const [command] = commandWords(parts, commands);
    add({ key, at, fact: { type: "message.user", text: typedText(parts, commands), occasion }, delegated });
    if (command) add({ key: `${key}:command`, at, fact: command, delegated }, true);
    return;
  }
  const settled = time.completed !== undefined || isRow(info.error);
  const end = isoTime(time.completed) ?? at;
  state.busyUntil = settled || parts.length === 0 ? asInteger(time.completed) : created + LONGEST_REPLY_MS;
  if (!settled && parts.length === 0) state.emptyReply = { key: `${key}:stalled`, at };
  if (info.summary !== true) readReply(parts, { key, at, settled }, add);
  else if (settled && !info.error) add({ key, at, fact: { type: "context.compacted", summary: contentText(parts) } });
  const usage = settled ? opencodeUsage(info) : undefined;
  const ending = settled ? endingOf(info) : undefined;
  if (usage) add({ key: `${key}:usage`, at: end, fact: usage });
  if (ending) add({ key: `${key}:end`, at: end, fact: ending });
  if (!usage && !ending) reading.omit();
}

function commandsOf(reading: Reading<State>): CustomCommand[] {
  const commands = COMMANDS.get(reading) ?? customCommands(reading.conversation.cwd);
  COMMANDS.set(reading, commands);
  return commands;
}

/** For a reply, or the `step-finish` part that repeats its figures. */
export function opencodeUsage({ tokens, cost, modelID }: Row): Usage | undefined {
  const { input, output, reasoning, cache } = asRow(tokens);
  const { read, write } = asRow(cache);
  return usageOf({ model: modelID, input, output, reasoning, cacheRead: read, cacheWrite: write, cost });
}

/** A fork renews every id, but keeps the times. */
function messageKey(state: State, stamp: string): string {
  state.previous = { stamp, repeats: state.previous?.stamp === stamp ? state.previous.repeats + 1 : 0 };
  return `${state.project}:${stamp}:${state.previous.repeats}`;
}

/** Parts are updated in place, so an unfinished reply is read only as far as it has settled. */
function readReply(parts: Row[], reply: { key: string; at: string | undefined; settled: boolean }, add: Add): void {
  let [texts, calls] = [0, 0];
  for (const part of parts) {
    const state = asRow(part.state);
    const { start, end } = asRow(part.time ?? state.time);
    const at = isoTime(start) ?? reply.at;
    if (part.type === "text" && part.synthetic !== true) {
      if (!reply.settled && end === undefined) return;
      texts += 1;
      add({
        key: `${reply.key}:text:${texts}`,
        at,
        fact: { type: "message.assistant", text: contentText(part) },
      });
    }
    if (part.type !== "tool") continue;
    if (state.status === "pending" && !reply.settled) return;
    calls += 1;
    for (const [index, fact] of opencodeToolPart(part).entries()) {
      const key = `${reply.key}:${fact.type}:${calls}${fact.type === "message.user" ? `:${index}` : ""}`;
      const isAtEnd = fact.type === "tool.returned" || fact.type === "message.user";
      add({ key, at: isAtEnd ? (isoTime(end) ?? at) : at, fact });
    }
    if (state.status === "running" && !reply.settled) return;
  }
}

function endingOf(info: Row): Ending | undefined {
  if (!isRow(info.error)) return info.finish === "stop" && info.summary !== true ? COMPLETED : undefined;
  if (info.error.name === "MessageAbortedError") return INTERRUPTED;
  const { message, statusCode } = asRow(info.error.data);
  return endingOnError(asText(message) ?? "", info.error.name, statusCode);
}
