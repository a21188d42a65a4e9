// `pi --mode json`.
import { OUR_NAME } from "../settings/commands.ts";
import { type AgentStream, conversation, delta, type StreamReader, type StreamStep } from "../stream.ts";
import type { Ending } from "../tools/stop.ts";
import { asRow, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { compaction, endingOf, replyFacts, usageIn, withNote } from "./messages.ts";
import { piResult } from "./tools.ts";

const PROGRESS =
  /^(?:agent|turn|message|tool_execution|compaction|auto_retry|summarization_retry|queue|session_info|thinking_level)_/;

export const stream: AgentStream = { args: ["--mode", "json"], reader: readPiStream };

function readPiStream(): StreamReader {
  let isGrowing = false;
  let ending: Ending | undefined;

  /** The whole message repeats the pieces that came before it. */
  function reply(message: Row): StreamStep[] {
    const facts = replyFacts(message).filter(({ type }) => !isGrowing || type !== "message.assistant");
    ending = endingOf(message);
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
      case "compaction_end":
        return isRow(record.result) ? [compaction(record.result), ...usageIn(record.result)] : [];
      case "entry_appended": {
        const { customType, data } = asRow(record.entry);
        return ending && customType === OUR_NAME ? [withNote(ending, data)] : [];
      }
      default:
        return PROGRESS.test(asText(record.type) ?? "") ? [] : null;
    }
  };
}
