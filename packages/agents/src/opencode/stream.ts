// `opencode run --format json`.
import { type AgentStream, conversation, reply, type StreamReader, type StreamStep, used } from "../stream.ts";
import { endingOnError } from "../tools/stop.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { opencodeToolPart } from "./tools.ts";
import { opencodeUsage } from "./transcript.ts";

export const stream: AgentStream = { args: ["run", "--format", "json"], reader: readOpenCodeStream };

function readOpenCodeStream(): StreamReader {
  return (record) => {
    const steps = stepsOf(record);
    return steps && [...conversation(record.sessionID), ...steps];
  };
}

function stepsOf(record: Row): StreamStep[] | null {
  const part = asRow(record.part);
  switch (record.type) {
    case "step_start":
    case "reasoning":
      return [];
    case "step_finish":
      return used(opencodeUsage(part));
    case "text":
      return part.synthetic === true ? [] : reply(part.text);
    case "tool_use":
      return opencodeToolPart(part);
    case "error": {
      const error = asRow(record.error);
      const { message, statusCode } = asRow(error.data);
      return [endingOnError(asText(message) ?? "", error.name, statusCode)];
    }
    default:
      return null;
  }
}
