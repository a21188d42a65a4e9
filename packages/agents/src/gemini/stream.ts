// `gemini -o stream-json`, and the one document of `-o json`.
import { type AgentStream, conversation, delta, reply, type StreamReader, type StreamStep } from "../stream.ts";
import { COMPLETED, endingOnError } from "../tools/stop.ts";
import { asRow, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { geminiCall } from "./tools.ts";

export const stream: AgentStream = { args: ["-o", "stream-json"], reader: readGeminiStream };

function readGeminiStream(): StreamReader {
  return (record) => {
    switch (record.type) {
      case "init":
        return conversation(record.session_id);
      case "message":
        if (record.role !== "assistant") return [];
        return record.delta === true ? delta(record.content) : reply(record.content);
      case "tool_use": {
        const name = asText(record.tool_name) ?? "unknown";
        return geminiCall({ id: asText(record.tool_id), name, input: record.parameters });
      }
      case "tool_result":
        return [toolResult(record)];
      case "error":
        // The run goes on after these. If it does not, its result says so.
        return [];
      case "result":
        return [record.status === "error" ? failureOf(record) : COMPLETED];
      default:
        return wholeDocument(record);
    }
  };
}

/** The stream does not give a command's exit code. */
function toolResult(record: Row): StreamStep {
  return {
    type: "tool.returned",
    call_id: asText(record.tool_id),
    output: asText(record.output) ?? asText(asRow(record.error).message) ?? "",
    exit_code: null,
    is_error: record.status === "error" || undefined,
  };
}

function wholeDocument(record: Row): StreamStep[] | null {
  if (record.session_id === undefined || !(isRow(record.stats) || isRow(record.error))) return null;
  const ending = isRow(record.error) ? failureOf(record) : COMPLETED;
  return [...conversation(record.session_id), ...reply(record.response), ending];
}

function failureOf(record: Row): StreamStep {
  const { message, code } = asRow(record.error);
  return endingOnError(asText(message) ?? "", code);
}
