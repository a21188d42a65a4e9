// `events.jsonl`. A fork copies its events with their ids, and a rewind cuts them out of the file.
import { readFileSync } from "node:fs";
import path from "node:path";
import { countBlocks } from "../transcript/content.ts";
import type { Conversation, Reading, TranscriptFormat } from "../transcript/format.ts";
import { asId, asRow, asText, isRow, parseJson, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";
import { emptyMemory, factsOf, type Memory, subagentOf } from "./facts.ts";
import { noteUserCommand, recordUserCommands, type UserCommands } from "./user-shell.ts";

/** The families of events that tell of settings, progress and its own workings. Most releases add to them. */
const BOOKKEEPING =
  /^(?:(?:session|model|hook|system|permission|skill|subagent|mcp|tool_search|external_tool)\.|tool\.execution_|assistant\.(?:turn_|reasoning|fusion_))/;

interface State extends Memory {
  userCommands: UserCommands;
}

export const copilotFormat: TranscriptFormat<State> = {
  name: "copilot",
  recognises: ({ type, data }) =>
    isRow(data) && /^(?:session\.start|(?:user|assistant)\.message)$/.test(asText(type) ?? ""),
  start: () => ({ ...emptyMemory(), userCommands: [] }),
  read,
  finish({ conversation, file }) {
    const title = nameGiven(file);
    if (title !== undefined) Object.assign(conversation, { title, titleByUser: true });
  },
};

function read(event: Row, reading: Reading<State>): void {
  const [type, subagent] = [asText(event.type) ?? "", subagentOf(event)];
  if (subagent === undefined) describe(type, asRow(event.data), reading.conversation);
  if (noteUserCommand(event, reading)) return reading.omit();
  if (type === "assistant.message" && subagent === undefined) recordUserCommands(reading);

  const facts = factsOf(event, reading);
  if (facts === undefined && !BOOKKEEPING.test(type)) return reading.unknown(type);
  if (!facts?.length) return reading.omit();
  countBlocks(reading, asRow(event.data).content);
  const id = asId(event.id) ?? reading.fingerprint(JSON.stringify(event));
  for (const [index, fact] of facts.entries()) {
    const nth = facts.slice(0, index).filter((earlier) => earlier.type === fact.type).length;
    const delegated = subagent !== undefined && fact.type === "message.user" && !fact.occasion;
    reading.add({ key: `${id}:${fact.type}:${nth}`, at: isoTime(event.timestamp), fact, subagent, delegated });
  }
}

function describe(type: string, data: Row, conversation: Conversation): void {
  if (type === "session.start") conversation.id ??= asText(data.sessionId);
  const model = type === "assistant.message" ? data.model : (data.selectedModel ?? data.newModel);
  conversation.model = asText(model) ?? conversation.model;
  const { cwd, branch } = type === "session.context_changed" ? data : asRow(data.context);
  if (asText(cwd) !== undefined) Object.assign(conversation, { cwd, gitBranch: asText(branch) });
}

/** The name from `/rename`, which is kept in a file beside the transcript. */
function nameGiven(transcript: string): string | undefined {
  try {
    const workspace = readFileSync(path.join(path.dirname(transcript), "workspace.yaml"), "utf8");
    const name = /^user_named: true$/m.test(workspace) ? /^name: ([^|>].*)$/m.exec(workspace)?.[1] : undefined;
    if (name?.startsWith("'")) return name.slice(1, -1).replaceAll("''", "'");
    return name?.startsWith('"') ? asText(parseJson(name)) : name;
  } catch {
    return undefined;
  }
}
