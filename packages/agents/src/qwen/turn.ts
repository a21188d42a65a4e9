// The rows of the talk itself: prompts, replies and results.
import type { RunFact } from "@agent-continuity/core/events/event";
import { REFERENCED_FILES } from "../gemini/prompt.ts";
import { type Result, withoutOutcome } from "../tools/result.ts";
import { COMPLETED, INTERRUPTED } from "../tools/stop.ts";
import { type Usage, usageOf } from "../tools/usage.ts";
import { contentBlocks, contentText, taggedText, withoutElements } from "../transcript/content.ts";
import { asInteger, asRow, asRows, asText, isRow, type Row } from "../transcript/loose-json.ts";
import { type Recent, remember, take } from "../transcript/recent.ts";
import { actualCall, backgroundShell, qwenCall, qwenResult } from "./tools.ts";

const HOOK_CONTEXT = /^<qwen:[\w-]+-context>/;

export interface Turn {
  isOpen: boolean;
  /** The tool of each call that has no result yet. */
  calls: Recent<string>;
  /** For each shell in the background, the call that started it. */
  shells: Recent<string>;
  /** The provider finished the reply that is written next. */
  isAnswered: boolean;
}

export function typedText(parts: unknown): string {
  const blocks = contentBlocks(parts).filter((block) => !HOOK_CONTEXT.test(block));
  const typed = blocks.join("\n").split(REFERENCED_FILES, 1)[0] ?? "";
  return withoutElements(typed, (tag) => tag === "system-reminder").trim();
}

export function replyFacts(row: Row, turn: Turn): RunFact[] {
  const { parts } = asRow(row.message);
  const text = contentText(parts);
  const calls = asRows(parts)
    .map(({ functionCall }) => functionCall)
    .filter(isRow)
    .map(({ id, name, args }) => actualCall(id, name, args));
  for (const { id = "", name } of calls) remember(turn.calls, id, name);
  // Nothing else marks a reply that the user cut short.
  const isCutOff = !turn.isAnswered && row.usageMetadata === undefined && row.isSidechain !== true;
  turn.isAnswered = false;

  const { promptTokenCount, totalTokenCount, cachedContentTokenCount } = asRow(row.usageMetadata);
  const usage = qwenUsage(row.model, promptTokenCount, totalTokenCount, cachedContentTokenCount);
  const said: RunFact[] =
    text.trim() === "" ? [] : [{ type: "message.assistant", text, status: isCutOff ? "partial" : undefined }];
  // A subagent's reply is written before its calls are, and often has no words.
  const goesOn = calls.length > 0 || (row.isSidechain === true && said.length === 0);
  return [...said, ...usage, ...calls.flatMap(qwenCall), ...(goesOn ? [] : [isCutOff ? INTERRUPTED : COMPLETED])];
}

/** Whether the count of output takes in the model's thoughts depends on the provider. The total always does. */
export function qwenUsage(model: unknown, prompt: unknown, total: unknown, cacheRead: unknown): Usage[] {
  const usage = usageOf({ model, prompt, output: (asInteger(total) ?? 0) - (asInteger(prompt) ?? 0), cacheRead });
  return usage ? [usage] : [];
}

export function resultFacts(row: Row, turn: Turn): RunFact[] {
  const { status: stated, resultDisplay: display } = asRow(row.toolCallResult);
  const responses = asRows(asRow(row.message).parts).map(({ functionResponse }) => functionResponse);
  const facts = responses.filter(isRow).flatMap((given) => {
    const { output, error } = asRow(given.response);
    const [id, text] = [asText(given.id), contentText(output ?? error)];
    const shell = backgroundShell(text);
    if (shell !== undefined && id !== undefined) remember(turn.shells, shell, id, 16);
    const name = take(turn.calls, id) ?? asText(given.name) ?? "unknown";
    return qwenResult({ id, name }, { text, display, status: stated ?? (error === undefined ? "success" : "error") });
  });
  // After a refusal or an interrupt the model is not asked again.
  return stated === "cancelled" && turn.calls.length === 0 ? [...facts, INTERRUPTED] : facts;
}

/** The second result of each background command that a notification says has ended. */
export function notifiedFacts(parts: unknown, turn: Turn): RunFact[] {
  return contentText(parts)
    .split("<task-notification>")
    .flatMap((notice) => {
      const id = take(turn.shells, taggedText(notice, "task-id"));
      if (id === undefined) return [];
      const output = /<output-tail[^>]*>(.*?)<\/output-tail>/s.exec(notice)?.[1] ?? "";
      const status = taggedText(notice, "status");
      const exit_code = asInteger(Number(taggedText(notice, "exit-code"))) ?? null;
      const result: Result = { type: "tool.returned", call_id: id, output, exit_code, is_error: status === "failed" };
      return withoutOutcome(result, status === "cancelled" ? "cancelled" : undefined);
    });
}
