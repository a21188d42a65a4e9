// The facts of one row of the conversation.
import type { RunFact } from "@agent-continuity/core/events/event";
import { COMPLETED, type Ending, endingOnError, INTERRUPTED } from "../tools/stop.ts";
import { contentText, countBlocks } from "../transcript/content.ts";
import type { Reading } from "../transcript/format.ts";
import { asList, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";
import { type Recent, remember, take } from "../transcript/recent.ts";
import { isInterruption, promptText, wordsInPrompt, wrappedWords } from "./prompt.ts";
import { resetTime } from "./reset-time.ts";
import { backgroundResult, claudeResult, wordsInResult } from "./result.ts";
import { withSavedOutput } from "./saved-output.ts";
import { claudeCall } from "./tools.ts";

export interface Turn {
  /** The tool that each unanswered call named. */
  calls: Recent<string>;
  /** The main line has facts that no ending has closed. */
  turnOpen: boolean;
}

export interface RowFacts {
  /** Keyed by their place in this list, which therefore never changes. Null is a prompt that no person wrote. */
  listed: (RunFact | null)[];
  /** What comes after them, keyed apart. */
  further?: RunFact[];
}

export function rowFacts(row: Row, reading: Reading<Turn>): RowFacts {
  const message = asRow(row.message);
  if (row.type === "attachment") return attachmentFacts(asRow(row.attachment), reading);
  if (row.type === "system")
    return { listed: row.subtype === "turn_duration" && reading.state.turnOpen ? [COMPLETED] : [] };
  if (message.content === undefined) reading.unknown(`${asText(row.type)} without content`);
  return row.type === "user" ? userFacts(row, message.content, reading) : { listed: replyFacts(row, message, reading) };
}

function attachmentFacts(attachment: Row, reading: Reading<Turn>): RowFacts {
  const { type, commandMode, prompt } = attachment;
  if (type !== "queued_command") {
    const isPersons = attachment.humanTurn === true || asRow(attachment.origin).kind === "human";
    if (isPersons) reading.unknown(`attachment/${asText(type)}`);
    return { listed: [] };
  }
  countBlocks(reading, prompt);
  if ((commandMode ?? "prompt") !== "prompt") return { listed: [], further: backgroundResult(prompt) };
  return promptFacts(attachment, prompt, "mid_turn");
}

function replyFacts(row: Row, message: Row, reading: Reading<Turn>): RunFact[] {
  if (row.isApiErrorMessage === true) return [errorEnding(row, contentText(message.content))];
  if (message.model === "<synthetic>") return [];
  const blocks = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
  const facts = [blocks ?? []].flat().flatMap((given: unknown): RunFact[] => {
    const block = asRow(given);
    if (block.type === "text") return [{ type: "message.assistant", text: contentText(block) }];
    if (block.type === "tool_use" || block.type === "server_tool_use") return callFacts(block, reading.state);
    // A server's tool answers in a form that only the model can read.
    if (/thinking$|_tool_result$/.test(asText(block.type) ?? "")) reading.omit();
    else reading.unknown(`block/${asText(block.type)}`);
    return [];
  });
  return message.stop_reason === "end_turn" && facts.length > 0 ? [...facts, COMPLETED] : facts;
}

function callFacts(block: Row, { calls }: Turn): RunFact[] {
  const call = { id: asText(block.id), name: asText(block.name) ?? "unknown", input: block.input };
  if (call.id !== undefined) remember(calls, call.id, call.name);
  return claudeCall(call);
}

function errorEnding(row: Row, text: string): Ending {
  const ending = endingOnError(text, row.error, row.apiErrorStatus);
  return { ...ending, resets_at: ending.stop_reason === "usage_limit" ? resetTime(row, text) : undefined };
}

function userFacts(row: Row, content: unknown, reading: Reading<Turn>): RowFacts {
  countBlocks(reading, content, /^tool_result$/);
  if (row.isCompactSummary === true) {
    return { listed: [{ type: "context.compacted", summary: summaryOf(contentText(content)) }] };
  }
  const ending = isInterruption(content) ? [INTERRUPTED] : [];
  const hasResults = asRows(content).some((block) => block.type === "tool_result");
  const { listed, further } = hasResults ? resultFacts(row, asList(content), reading) : promptFacts(row, content);
  return { listed: hasResults ? [...listed, ...ending] : [...ending, ...listed], further };
}

function resultFacts(row: Row, content: unknown[], reading: Reading<Turn>): RowFacts {
  const results = asRows(content).filter((block) => block.type === "tool_result");
  // A row's details are those of its one result.
  const details = results.length === 1 ? row : {};
  const [listed, further]: [RunFact[], RunFact[]] = [[], []];
  for (const block of results) {
    const name = take(reading.state.calls, asText(block.tool_use_id));
    countBlocks(reading, block.content);
    for (const fact of claudeResult(block, name, details)) {
      listed.push(fact.type === "tool.returned" ? withSavedOutput(fact, details, reading.file) : fact);
    }
    further.push(...wordsInResult(block, name, details));
  }
  // What was typed at the permission prompt stands beside the result.
  const beside = asRows(content).filter((block) => block.type === "text");
  const wasRefused = listed.some((fact) => fact.type === "tool.returned" && fact.no_outcome === "refused");
  further.push(...wordsInPrompt(promptText(row, beside), wasRefused ? "refusal" : "approval"));
  return { listed, further };
}

function promptFacts(row: Row, content: unknown, occasion?: "mid_turn"): RowFacts {
  const text = promptText(row, content);
  const wrapped = wrappedWords(row, content);
  if (text === "") return { listed: [], further: wrapped.length > 0 ? wrapped : backgroundResult(content) };
  const [words = null, ...further] = wrapped.length > 0 ? wrapped : wordsInPrompt(text, occasion);
  return { listed: [words], further };
}

/** A summary comes between a line that introduces it and instructions to the model. */
function summaryOf(text: string): string {
  const body = text.replace(/^This session is being continued[^\n]*\n/, "");
  const end = body.search(
    /^(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from where)/m,
  );
  return (end < 0 ? body : body.slice(0, end)).trim();
}
