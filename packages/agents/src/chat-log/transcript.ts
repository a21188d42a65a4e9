import type { RunFact } from "@agent-continuity/core/events/event";
import { anyAgentCall } from "../tools/any-agent.ts";
import { addChained, type Chain, finishChain } from "../transcript/chain.ts";
import { contentText } from "../transcript/content.ts";
import type { TranscriptFormat } from "../transcript/format.ts";
import { asId, asInteger, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { isoTime } from "../transcript/time.ts";

const USER = /^(?:user|human)$/;
const ASSISTANT = /^(?:assistant|ai|model|bot|agent)$/;
const TOOL = /^(?:tool|function)$/;
const HARNESS = /^(?:system|developer)$/;

/** A log that a person or a script wrote: entries with a role, a text and perhaps a time, in any letter case. */
export const chatLogFormat: TranscriptFormat<Chain> = {
  name: "chat",
  handEdited: true,
  recognises(row) {
    const entry = withPlainKeys(row);
    return typeof entry.role === "string" && ["text", "content", "parts", "tool_calls"].some((key) => key in entry);
  },
  start: () => ({ link: "" }),
  read(row, reading) {
    const { conversation } = reading;
    const entry = withPlainKeys(row);
    const isHeader = reading.state.link === "" && !("role" in entry);
    conversation.id ??= reading.fingerprint(reading.file).slice(0, 32);
    conversation.model = asText(entry.model) ?? conversation.model;
    if (isHeader) conversation.title ??= asText(entry.title);
    const role = asText(entry.role)?.trim().toLowerCase() ?? "";
    const facts = factsOf(role, entry);
    if (!facts) return isHeader ? undefined : reading.unknown(`role ${role || "missing"}`);

    const time = entry.at ?? entry.timestamp ?? entry.created_at ?? entry.time;
    const at = isoTime(time);
    if (time && !at) reading.unknown("unreadable or ambiguous time");
    for (const fact of facts) addChained(reading, fact, at);
  },
  finish: finishChain,
};

function withPlainKeys(row: Row): Row {
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key.trim().toLowerCase(), value]));
}

function factsOf(role: string, entry: Row): RunFact[] | undefined {
  const content = entry.text ?? entry.content ?? entry.parts;
  const text = typeof content === "number" ? String(content) : contentText(content);
  const blocks = asRows(content);
  const message = (type: "message.user" | "message.assistant"): RunFact[] => (/\S/.test(text) ? [{ type, text }] : []);
  if (USER.test(role))
    return [...blocks.filter(({ type }) => type === "tool_result").map(result), ...message("message.user")];
  if (TOOL.test(role)) return [result({ ...entry, content: text })];
  if (!ASSISTANT.test(role)) return HARNESS.test(role) ? [] : undefined;
  const calls = [...blocks.filter(({ type }) => type === "tool_use"), ...asRows(entry.tool_calls)];
  return [...message("message.assistant"), ...calls.flatMap(call)];
}

function call(given: Row): RunFact[] {
  const { name, arguments: text, input } = asRow(given.function ?? given);
  return anyAgentCall({ id: asId(given.id), name: asText(name) ?? "unknown", input: text ?? input });
}

function result(given: Row): RunFact {
  return {
    type: "tool.returned",
    call_id: asId(given.tool_call_id ?? given.tool_use_id),
    output: contentText(given.content),
    exit_code: asInteger(given.exit_code) ?? null,
    is_error: given.is_error === true || undefined,
  };
}
