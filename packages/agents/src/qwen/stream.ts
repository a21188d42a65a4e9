// `qwen -o stream-json`. It has the envelope of Claude Code's stream, around other tools, figures and errors.
import { type AgentStream, conversation, reply, type StreamReader, type StreamStep } from "../stream.ts";
import { withResetTime } from "../tools/reset-time.ts";
import { COMPLETED, endingOnError } from "../tools/stop.ts";
import { contentText } from "../transcript/content.ts";
import { asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { actualCall, qwenCall, qwenResult } from "./tools.ts";
import { qwenUsage } from "./turn.ts";

/** A failed request is worded as a reply, and then said again in the result. */
const API_ERROR = /^\[API Error: .*\]/s;

export const stream: AgentStream = { args: ["-o", "stream-json"], reader: readQwenStream };

function readQwenStream(): StreamReader {
  const toolNames = new Map<unknown, string>();

  function blockSteps(block: Row): StreamStep[] {
    if (block.type === "text") return API_ERROR.test(asText(block.text) ?? "") ? [] : reply(block.text);
    if (block.type === "tool_use") {
      const call = actualCall(block.id, block.name, block.input);
      toolNames.set(block.id, call.name);
      return qwenCall(call);
    }
    if (block.type !== "tool_result") return [];
    const call = { id: asText(block.tool_use_id), name: toolNames.get(block.tool_use_id) ?? "unknown" };
    return qwenResult(call, {
      text: contentText(block.content),
      status: block.is_error === true ? "error" : "success",
    });
  }

  return (record) => {
    const { content, usage, model } = asRow(record.message);
    const { input_tokens, total_tokens, cache_read_input_tokens } = asRow(usage);
    const used = qwenUsage(model, input_tokens, total_tokens, cache_read_input_tokens);
    if (asText(record.parent_tool_use_id)) return used;
    switch (record.type) {
      case "system":
        return conversation(record.session_id);
      case "assistant":
      case "user":
        return [...asRows(content).flatMap(blockSteps), ...used];
      case "stream_event":
        return [];
      case "result": {
        if (record.is_error !== true) return [COMPLETED];
        return [withResetTime(endingOnError(asText(asRow(record.error).message) ?? ""), new Date().toISOString())];
      }
      default:
        return null;
    }
  };
}
