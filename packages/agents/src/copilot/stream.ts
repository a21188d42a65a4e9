// `copilot --output-format json`: the transcript's events and some that it does not keep, and then a result.
import { type AgentStream, conversation, delta, type StreamReader } from "../stream.ts";
import { asText, isRow } from "../transcript/loose-json.ts";
import { emptyMemory, factsOf, subagentOf } from "./facts.ts";

export const stream: AgentStream = { args: ["--output-format", "json"], reader: readCopilotStream };

function readCopilotStream(): StreamReader {
  const state = emptyMemory();
  let streamedId: unknown;

  return (row) => {
    if (row.type === "result" && "exitCode" in row) return conversation(row.sessionId);
    if (asText(row.type) === undefined || !isRow(row.data) || !("parentId" in row)) return null;
    if (subagentOf(row) !== undefined) return [];
    if (row.type === "assistant.message_delta") {
      streamedId = row.data.messageId;
      return delta(row.data.deltaContent);
    }
    const facts = factsOf(row, { state, pointer: () => ({ row }), rowAt: (at) => ("row" in at ? at.row : {}) }) ?? [];
    // The wrapper has recorded the prompt already, and a reply that came in pieces.
    if (row.type === "user.message") return [];
    const wasStreamed = streamedId !== undefined && streamedId === row.data.messageId;
    return facts.map((fact) => (wasStreamed && fact.type === "message.assistant" ? { type: "reply_ended" } : fact));
  };
}
