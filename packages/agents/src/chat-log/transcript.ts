import { noOutcome, wordsInResult } from "../claude/result.ts";
import { anyAgentCall } from "../tools/any-agent.ts";
import { type Result, withoutOutcome } from "../tools/result.ts";
import { anthropicUsage, type Usage, usageOf } from "../tools/usage.ts";
import { addChained, type Chain, finishChain, type ChainedRecord } from "../transcript/chain.ts";
import { contentText, countBlocks } from "../transcript/content.ts";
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
    const links = linksOf(role, entry);
    if (!links) return isHeader ? reading.omit() : reading.unknown(`role ${role || "missing"}`);
    const content = contentOf(entry);
    if (content === undefined && !("tool_calls" in entry)) reading.unknown(`${role} without text`);
    else if (!HARNESS.test(role)) countBlocks(reading, content, /^tool_(?:use|result)$/);

    const time = entry.at ?? entry.timestamp ?? entry.created_at ?? entry.time;
    const at = isoTime(time);
    if (time && !at) reading.unknown("unreadable or ambiguous time");
    addChained(reading, links, at);
  },
  finish: finishChain,
};

function withPlainKeys(row: Row): Row {
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key.trim().toLowerCase(), value]));
}

function contentOf(entry: Row): unknown {
  const content = entry.text ?? entry.content ?? entry.parts;
  return typeof content === "number" ? String(content) : content;
}

function linksOf(role: string, entry: Row): ChainedRecord[] | undefined {
  const text = contentText(contentOf(entry));
  const blocks = asRows(contentOf(entry));
  const message = (type: "message.user" | "message.assistant"): ChainedRecord[] =>
    /\S/.test(text) ? [{ fact: { type, text } }] : [];
  if (USER.test(role))
    return [...blocks.filter(({ type }) => type === "tool_result").map(result), ...message("message.user")];
  if (TOOL.test(role)) return [result({ ...entry, content: text })];
  if (!ASSISTANT.test(role)) return HARNESS.test(role) ? [] : undefined;
  const calls = [...blocks.filter(({ type }) => type === "tool_use"), ...asRows(entry.tool_calls)];
  const usage = usageIn(entry);
  return [...message("message.assistant"), ...calls.flatMap(call), { asides: usage && [usage] }];
}

function call(given: Row): ChainedRecord[] {
  const { name, arguments: text, input } = asRow(given.function ?? given);
  return anyAgentCall({ id: asId(given.id), name: asText(name) ?? "unknown", input: text ?? input });
}

/** A log of Anthropic's messages is often Claude Code's, with its words for a call that did not run. */
function result(given: Row): ChainedRecord {
  const hashed: Result = {
    type: "tool.returned",
    call_id: asId(given.tool_call_id ?? given.tool_use_id),
    output: contentText(given.content),
    exit_code: asInteger(given.exit_code) ?? null,
    is_error: given.is_error === true || undefined,
  };
  return {
    fact: withoutOutcome(hashed, noOutcome(given, undefined, {})),
    hashed,
    asides: wordsInResult(given, undefined),
  };
}

function usageIn({ usage, model }: Row): Usage | undefined {
  const { prompt_tokens: prompt, completion_tokens: output, prompt_tokens_details: details } = asRow(usage);
  return usageOf({ model, prompt, output, cacheRead: asRow(details).cached_tokens }) ?? anthropicUsage(usage, model);
}
