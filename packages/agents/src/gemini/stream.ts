// `gemini -o stream-json`, and the one document of `-o json`.
import { type AgentStream, conversation, delta, reply, type StreamReader, type StreamStep, used } from "../stream.ts";
import type { ToolCall } from "../tools/call.ts";
import { COMPLETED, endingOnError } from "../tools/stop.ts";
import { usageOf } from "../tools/usage.ts";
import { asInteger, asRow, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { geminiResult } from "./result.ts";
import { geminiCall } from "./tools.ts";

export const stream: AgentStream = { args: ["-o", "stream-json"], reader: readGeminiStream };

function readGeminiStream(): StreamReader {
  const openCalls = new Map<unknown, ToolCall>();

  return (record) => {
    switch (record.type) {
      case "init":
        return conversation(record.session_id);
      case "message":
        if (record.role !== "assistant") return [];
        return record.delta === true ? delta(record.content) : reply(record.content);
      case "tool_use": {
        const name = asText(record.tool_name) ?? "unknown";
        const call = { id: asText(record.tool_id), name, input: record.parameters };
        openCalls.set(record.tool_id, call);
        return geminiCall(call);
      }
      case "tool_result": {
        const call = openCalls.get(record.tool_id) ?? { id: asText(record.tool_id), name: "unknown", input: {} };
        openCalls.delete(record.tool_id);
        return toolResult(record, call);
      }
      case "error":
        // The run goes on after these. If it does not, its result says so.
        return [];
      case "result":
        if (record.status === "error") return [...usages(record), failureOf(record)];
        return [{ type: "reply_ended" }, ...usages(record), COMPLETED];
      default:
        return wholeDocument(record);
    }
  };
}

function toolResult(record: Row, call: ToolCall): StreamStep[] {
  const { status } = record;
  const text = asText(record.output) ?? asText(asRow(record.error).message) ?? "";
  const [result, ...more] = geminiResult(call, { text, status });
  if (result?.type !== "tool.returned") return more;
  // The stream gives a command's output as the user sees it: with no exit code, and as a success if it ran at all.
  const is_error = result.no_outcome === undefined && status === "error" ? true : undefined;
  return [{ ...result, output: text, exit_code: null, is_error }, ...more];
}

/** The stream has only totals, one for each model. The document nests them, under other names. */
function usages({ stats }: Row): StreamStep[] {
  return Object.entries(asRow(asRow(stats).models)).flatMap(([model, given]) => {
    const figures = asRow(asRow(given).tokens ?? given);
    const prompt = asInteger(figures.input_tokens ?? figures.prompt) ?? 0;
    // Only the total counts the model's thoughts.
    const output = (asInteger(figures.total_tokens ?? figures.total) ?? 0) - prompt;
    return used(usageOf({ model, prompt, output, cacheRead: figures.cached }));
  });
}

function wholeDocument(record: Row): StreamStep[] | null {
  if (record.session_id === undefined || !(isRow(record.stats) || isRow(record.error))) return null;
  const ending = isRow(record.error) ? failureOf(record) : COMPLETED;
  return [...conversation(record.session_id), ...reply(record.response), ...usages(record), ending];
}

function failureOf(record: Row): StreamStep {
  const { message, code } = asRow(record.error);
  return endingOnError(asText(message) ?? "", code);
}
