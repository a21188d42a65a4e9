// `claude -p --output-format stream-json --verbose`, with or without partial messages, and `--output-format json`.
import { type AgentStream, conversation, delta, reply, type StreamReader, type StreamStep } from "../stream.ts";
import { COMPLETED, endingOnError } from "../tools/stop.ts";
import { contentText } from "../transcript/content.ts";
import { asRow, asRows, asText, asTexts, type Row } from "../transcript/loose-json.ts";
import { claudeResult, summarisedResult } from "./result.ts";
import { StreamUsage } from "./stream-usage.ts";
import { claudeCall } from "./tools.ts";

export const stream: AgentStream = {
  args: ["-p", "--output-format", "stream-json", "--verbose"],
  reader: readClaudeStream,
};

function readClaudeStream(): StreamReader {
  const toolNames = new Map<unknown, string>();
  const usage = new StreamUsage();
  let hasReplied = false;
  let isGrowing = false;
  let awaitsSummary = false;

  function assistantBlock(block: Row): StreamStep[] {
    if (block.type === "tool_use") {
      const name = asText(block.name) ?? "unknown";
      toolNames.set(block.id, name);
      return claudeCall({ id: asText(block.id), name, input: block.input });
    }
    if (block.type !== "text") return [];
    // With partial messages, the whole block repeats the pieces that came before it.
    const steps: StreamStep[] = isGrowing ? [{ type: "reply_ended" }] : reply(block.text);
    hasReplied = true;
    isGrowing = false;
    return steps;
  }

  function user(record: Row): StreamStep[] {
    const { content } = asRow(record.message);
    if (awaitsSummary) {
      awaitsSummary = false;
      return [{ type: "context.compacted", summary: contentText(content) }];
    }
    const results = asRows(content).filter((block) => block.type === "tool_result");
    return results.flatMap((block) => claudeResult(block, toolNames.get(block.tool_use_id), record));
  }

  function piece(event: Row): StreamStep[] {
    if (event.type === "message_start") return usage.see(asRow(event.message));
    if (event.type === "message_delta") usage.correct(event.usage);
    const steps = delta(asRow(event.delta).text);
    isGrowing ||= steps.length > 0;
    return steps;
  }

  /** A usage limit has the subtype "success" too. Only `is_error` tells. */
  function result(record: Row): StreamStep[] {
    const lastUsage = usage.endTurn(asRow(record.usage));
    if (record.is_error === true || asText(record.subtype)?.startsWith("error")) {
      const message = asText(record.result) ?? asTexts(record.errors)[0] ?? asText(record.subtype) ?? "";
      return [...lastUsage, endingOnError(message, record.api_error_status)];
    }
    const unseenReply = hasReplied || isGrowing ? [] : reply(record.result);
    hasReplied = true;
    return [...unseenReply, ...lastUsage, COMPLETED];
  }

  return (record) => {
    if (asText(record.parent_tool_use_id)) return [];
    const message = asRow(record.message);
    switch (record.type) {
      case "system":
        if (record.subtype === "task_notification") {
          return summarisedResult(asText(record.tool_use_id), asText(record.summary));
        }
        awaitsSummary ||= record.subtype === "compact_boundary";
        return conversation(record.session_id);
      case "assistant":
        if (message.model === "<synthetic>" || record.is_api_error_message === true) return apiError(record);
        return [...usage.see(message), ...blocksOf(message.content).flatMap(assistantBlock)];
      case "user":
        return user(record);
      case "stream_event":
        return piece(asRow(record.event));
      case "result":
        return [...conversation(record.session_id), ...result(record)];
      default:
        return null;
    }
  };
}

function blocksOf(content: unknown): Row[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asRows(content);
}

/** Claude Code words a failed request as a reply, which no model wrote. */
function apiError(record: Row): StreamStep[] {
  if (record.error === undefined && record.is_api_error_message !== true) return [];
  return [endingOnError(contentText(asRow(record.message).content), record.error, record.api_error_status)];
}
