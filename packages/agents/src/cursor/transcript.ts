// Rows have no ids, no times and no tool results. Each key hashes the key before it and the row's own content.
import { statSync } from "node:fs";
import path from "node:path";
import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED, type Ending, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { contentText, countBlocks } from "../transcript/content.ts";
import type { Reading, TranscriptFormat } from "../transcript/format.ts";
import { asRow, asRows, asText, isRow, type Row } from "../transcript/loose-json.ts";
import type { RowPointer } from "../transcript/row-source.ts";
import { sentAt, typedText } from "./prompt.ts";
import { cursorCall } from "./tools.ts";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** It stands for the model's reasoning. */
const LEFT_OUT = "[REDACTED]";
const CALL_ID_LENGTH = 16;
const MINUTE_MS = 60_000;
/** Older versions do not mark a turn's end, so only a pause after a reply shows it. */
const TURN_END_QUIET_MS = 10_000;

interface State {
  link: string;
  turn: "over" | "open" | "answered";
  /** When the turn's prompt was sent. */
  at?: string | undefined;
  /** The `turn_ended` row of a turn whose ending is yet to be added. */
  end?: RowPointer | undefined;
}

export const cursorFormat: TranscriptFormat<State> = {
  name: "cursor",
  recognises: (row) =>
    (row.type === "turn_ended" && "status" in row) ||
    (Object.keys(row).length === 2 && "role" in row && isRow(row.message) && "content" in row.message),
  start: () => ({ link: "", turn: "over" }),
  read(row, reading) {
    if (reading.state.link === "") identify(reading);
    if (row.role === "user") readPrompt(asRow(row.message).content, reading);
    else if (row.role === "assistant") readReply(asRow(row.message).content, reading);
    else if (row.type !== "turn_ended") reading.unknown(row.type ?? row.role);
    else {
      if (reading.state.turn !== "over") reading.state.end = reading.pointer();
      reading.omit();
    }
  },
  finish(reading, quietMs) {
    const { turn, end } = reading.state;
    const changedAt = statSync(reading.file, { throwIfNoEntry: false })?.mtime.toISOString();
    if (end || (turn === "answered" && quietMs(changedAt) >= TURN_END_QUIET_MS)) endTurn(reading, changedAt);
  },
  awaitsSilence: ({ turn }) => turn === "answered",
};

/** A file is named after its conversation, and keeps that name when Cursor moves it. */
function identify(reading: Reading<State>): void {
  const { file, conversation, state } = reading;
  const { name, dir } = path.parse(file);
  conversation.id = UUID.test(name) ? name : reading.fingerprint(file).slice(0, 32);
  if (path.basename(dir) === "subagents") conversation.parentId = path.basename(path.dirname(dir));
  state.link = reading.fingerprint(conversation.id);
}

function readPrompt(content: unknown, reading: Reading<State>): void {
  const { state } = reading;
  const whole = contentText(content);
  const text = typedText(whole);
  countBlocks(reading, content);
  if (text === "") return reading.omit();
  endTurn(reading, state.at);
  Object.assign(state, { at: sentAt(whole), turn: "open" });
  add(reading, { type: "message.user", text });
}

function readReply(content: unknown, reading: Reading<State>): void {
  const whole = contentText(content).trimEnd();
  const text = whole.endsWith(LEFT_OUT) ? whole.slice(0, -LEFT_OUT.length).trimEnd() : whole;
  const calls = asRows(content).filter(({ type }) => type === "tool_use");
  countBlocks(reading, content, /^tool_use$/);
  if (text === "" && calls.length === 0) return reading.omit();
  if (reading.state.end) endTurn(reading, reading.state.at);
  reading.state.turn = calls.length === 0 ? "answered" : "open";
  if (text !== "") add(reading, { type: "message.assistant", text });
  for (const { name, input } of calls) {
    const id = reading.state.link.slice(0, CALL_ID_LENGTH);
    // A call with no result would count as cut off, and its edits as not made. This one claims no outcome.
    const result: RunFact = { type: "tool.returned", call_id: id, output: "", exit_code: null };
    const facts = [...cursorCall({ id, name: asText(name) ?? "unknown", input }), result];
    for (const fact of facts) add(reading, fact, [fact.type, name, input]);
  }
}

function add(reading: Reading<State>, fact: RunFact, hashed: unknown = fact): void {
  const { state, conversation } = reading;
  state.link = reading.fingerprint(state.link, JSON.stringify(hashed));
  const delegated = fact.type === "message.user" && conversation.parentId !== undefined;
  const between = fact.type === "message.user" ? promptSpan(reading) : undefined;
  reading.add({ key: state.link, at: state.at, between, fact, delegated });
}

function promptSpan({ state, file }: Reading<State>): [number, number] | undefined {
  if (state.at !== undefined) return [Date.parse(state.at), Date.parse(state.at) + MINUTE_MS];
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && [Math.min(stats.birthtimeMs, stats.mtimeMs), stats.mtimeMs];
}

/** Cursor takes a `turn_ended` row out when the next turn begins, so an ending has the same key with or without one. */
function endTurn(reading: Reading<State>, at: string | undefined): void {
  const { state } = reading;
  if (state.turn === "over") return;
  const unmarked = state.turn === "answered" ? COMPLETED : INTERRUPTED;
  reading.add({ key: `${state.link}:end`, at, fact: state.end ? endingOf(reading.rowAt(state.end)) : unmarked });
  Object.assign(state, { turn: "over", end: undefined });
}

function endingOf({ status, error }: Row): Ending {
  const message = asText(error) ?? "";
  if (status === "success") return COMPLETED;
  return status === "aborted" || message.startsWith("User aborted") ? INTERRUPTED : endingOnError(message);
}
