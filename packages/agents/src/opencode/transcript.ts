import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED, type Ending, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { contentText } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asId, asRow, asRows, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { opencodeToolPart } from "./tools.ts";

const KNOWN_PART =
  /^(?:text|reasoning|tool|step-start|step-finish|patch|compaction|file|snapshot|agent|subtask|retry)$/;
/** On a usage limit OpenCode waits for the reset and writes nothing: a reply that stays empty is the only sign. */
const STALLED_MS = 60_000;
const STALLED: Ending = {
  type: "run.finished",
  status: "partial",
  stop_reason: "usage_limit",
  detail: "No reply came. OpenCode waits in silence when it meets a usage limit.",
};

interface State {
  project: string;
  /** Tells apart messages of one role that were made in the same millisecond. */
  previous?: { stamp: string; repeats: number };
  emptyReply?: { key: string; at: string | undefined } | undefined;
}

export const opencodeFormat: TranscriptFormat<State> = {
  name: "opencode",
  recognises: (row) => isRow(row.info) && (Array.isArray(row.parts) || (asText(row.info.id) ?? "").startsWith("ses_")),
  start: () => ({ project: "" }),
  read(row, reading) {
    const info = asRow(row.info);
    if (info.role === "user" || info.role === "assistant") readMessage(info, asRows(row.parts), reading);
    else if (isRow(row.info) && !("role" in info)) readSession(info, reading);
    else reading.unknown(info.role);
  },
  finish(reading, quietMs) {
    const reply = reading.state.emptyReply;
    if (reply && quietMs(reply.at) > STALLED_MS) reading.add({ ...reply, fact: STALLED });
  },
};

function readSession(info: Row, { conversation, state }: Reading<State>): void {
  const title = asText(info.title);
  state.project = asText(info.projectID) ?? "";
  state.previous = undefined;
  conversation.id = asText(info.id);
  conversation.cwd = asText(info.directory);
  conversation.parentId = asText(info.parentID);
  conversation.title = title?.startsWith("New session - ") ? undefined : title;
}

function readMessage(info: Row, parts: Row[], reading: Reading<State>): void {
  const { state, conversation } = reading;
  const time = asRow(info.time);
  const key = messageKey(state, `${asText(info.role)}:${asId(time.created ?? info.id)}`);
  const at = isoTime(time.created);
  conversation.model = asText(info.modelID ?? asRow(info.model).modelID) ?? conversation.model;
  state.emptyReply = undefined;
  for (const { type } of parts) if (!KNOWN_PART.test(asText(type) ?? "")) reading.unknown(`part/${asText(type)}`);

  if (info.role === "user") {
    const fact: RunFact = { type: "message.user", text: typedText(parts) };
    return reading.add({ key, at, fact, delegated: conversation.parentId !== undefined });
  }
  const settled = time.completed !== undefined || isRow(info.error);
  if (!settled && parts.length === 0) state.emptyReply = { key: `${key}:stalled`, at };
  if (info.summary !== true) readReply(parts, { key, at, settled }, reading);
  else if (settled && !info.error)
    reading.add({ key, at, fact: { type: "context.compacted", summary: contentText(parts) } });
  const ending = settled ? endingOf(info) : undefined;
  if (ending) reading.add({ key: `${key}:end`, at: isoTime(time.completed) ?? at, fact: ending });
}

/** A fork renews every id, but keeps the times. */
function messageKey(state: State, stamp: string): string {
  state.previous = { stamp, repeats: state.previous?.stamp === stamp ? state.previous.repeats + 1 : 0 };
  return `${state.project}:${stamp}:${state.previous.repeats}`;
}

/** Parts are updated in place, so an unfinished reply is read only as far as it has settled. */
function readReply(
  parts: Row[],
  reply: { key: string; at: string | undefined; settled: boolean },
  reading: Reading<State>,
): void {
  let [texts, calls] = [0, 0];
  for (const part of parts) {
    const state = asRow(part.state);
    const { start, end } = asRow(part.time ?? state.time);
    const at = isoTime(start) ?? reply.at;
    if (part.type === "text" && part.synthetic !== true) {
      if (!reply.settled && end === undefined) return;
      texts += 1;
      reading.add({
        key: `${reply.key}:text:${texts}`,
        at,
        fact: { type: "message.assistant", text: contentText(part) },
      });
    }
    if (part.type !== "tool") continue;
    if (state.status === "pending" && !reply.settled) return;
    calls += 1;
    for (const fact of opencodeToolPart(part)) {
      const key = `${reply.key}:${fact.type}:${calls}`;
      reading.add({ key, at: fact.type === "tool.returned" ? (isoTime(end) ?? at) : at, fact });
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

function typedText(parts: Row[]): string {
  const typed = parts.filter((part) => part.synthetic !== true && part.ignored !== true);
  const isMedia = (part: Row): boolean =>
    part.type === "file" && /^(?:image|application\/pdf)/.test(asText(part.mime) ?? "");
  return unquoted(contentText(typed.filter((part) => part.type === "text" || isMedia(part))));
}

/** `opencode run` puts quotes around a prompt of several words, and escapes those inside it. */
function unquoted(text: string): string {
  const inside = /^"(.*)"\n?$/s.exec(text)?.[1];
  const wrapped = inside !== undefined && inside.includes(" ") && !/(?<!\\)"/.test(inside);
  return wrapped ? inside.replaceAll(String.raw`\"`, '"') : text;
}
