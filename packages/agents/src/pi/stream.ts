// `pi --mode json`.
import { type AgentStream, conversation, delta, type StreamReader, type StreamStep } from "../stream.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";
import { endingOf, replyFacts, usageIn } from "./messages.ts";
import { piResult } from "./tools.ts";

const PROGRESS = /^(?:agent|turn|message|tool_execution|compaction|auto_retry|summarization_retry|queue|entry)_/;

export const stream: AgentStream = { args: ["--mode", "json"], reader: readPiStream };

function readPiStream(): StreamReader {
  let isGrowing = false;

  /** The whole message repeats the pieces that came before it. */
  function reply(message: Row): StreamStep[] {
    const facts = replyFacts(message).filter(({ type }) => !isGrowing || type !== "message.assistant");
    const ending = endingOf(message);
    const said: StreamStep[] = isGrowing ? [{ type: "reply_ended" }] : [];
    isGrowing = false;
    return [...said, ...facts, ...(ending ? [ending] : [])];
  }

  return (record) => {
    const message = asRow(record.message);
    switch (record.type) {
      case "session":
        return conversation(record.id);
      case "message_update": {
        const event = asRow(record.assistantMessageEvent);
        const steps = event.type === "text_delta" ? delta(event.delta) : [];
        isGrowing ||= steps.length > 0;
        return steps;
      }
      case "message_end":
        if (message.role === "toolResult") return [piResult(message), ...usageIn(message)];
        return message.role === "assistant" ? reply(message) : [];
      case "compaction_end": {
        const result = asRow(record.result);
        const summary = asText(result.summary);
        return summary === undefined ? [] : [{ type: "context.compacted", summary }, ...usageIn(result)];
      }
      default:
        return PROGRESS.test(asText(record.type) ?? "") ? [] : null;
    }
  };
}
