// `copilot --output-format json`: most of the transcript's events and some that it does not keep, and then a result.
import { readFileSync } from "node:fs";
import path from "node:path";
import { type AgentStream, conversation, delta, type StreamReader, type StreamStep, used } from "../stream.ts";
import { userHome } from "../transcript/folders.ts";
import { asRow, asText, isRow, parseJson } from "../transcript/loose-json.ts";
import { copilotUsage, emptyMemory, factsOf, subagentOf } from "./facts.ts";
import { conversationsFolder } from "./home.ts";

export const stream: AgentStream = { args: ["--output-format", "json"], reader: readCopilotStream };

function readCopilotStream(): StreamReader {
  const state = emptyMemory();
  let startedAt: string | undefined;
  let streamedId: unknown;

  return (row) => {
    if (row.type === "result" && "exitCode" in row) {
      return [...conversation(row.sessionId), ...usageSince(startedAt ?? "", asText(row.sessionId) ?? "")];
    }
    if (asText(row.type) === undefined || !isRow(row.data) || !("parentId" in row)) return null;
    if (subagentOf(row) !== undefined) return [];
    if (row.type === "assistant.message_delta") {
      streamedId = row.data.messageId;
      return delta(row.data.deltaContent);
    }
    startedAt ??= asText(row.timestamp);
    const facts = factsOf(row, { state, pointer: () => ({ row }), rowAt: (at) => ("row" in at ? at.row : {}) }) ?? [];
    // The wrapper has recorded the prompt already, and a reply that came in pieces.
    if (row.type === "user.message") return [];
    const wasStreamed = streamedId !== undefined && streamedId === row.data.messageId;
    return facts.map((fact) => (wasStreamed && fact.type === "message.assistant" ? { type: "reply_ended" } : fact));
  };
}

/** Only the transcript counts tokens. A conversation that was resumed has earlier runs in it too. */
function usageSince(time: string, conversationId: string): StreamStep[] {
  const folder = conversationsFolder(userHome(process.env), process.env);
  try {
    const lines = readFileSync(path.join(folder, path.basename(conversationId), "events.jsonl"), "utf8").split("\n");
    const events = lines
      .filter((line) => line.includes('"session.usage_record"'))
      .map((line) => asRow(parseJson(line)));
    const ofThisRun = events.filter(({ timestamp }) => (asText(timestamp) ?? "") >= time);
    return ofThisRun.flatMap(({ data }) => used(copilotUsage(asRow(data).usage)));
  } catch {
    return [];
  }
}
