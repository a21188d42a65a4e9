// Qwen Code began as a copy of Gemini CLI, and most of its tools and their results are still the same.
import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { geminiResult, type Settled } from "../gemini/result.ts";
import { geminiIntent } from "../gemini/tools.ts";
import { callFacts, pathIntent, type ToolCall } from "../tools/call.ts";
import { reasonIn, withoutOutcome } from "../tools/result.ts";
import { answered, approved } from "../tools/words.ts";
import { withoutElements } from "../transcript/content.ts";
import { asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";

const GEMINI_NAMES = new Map([
  ["edit", "replace"],
  ["agent", "invoke_agent"],
  ["task", "invoke_agent"],
  ["todo_write", "write_todos"],
  ["web_search", "google_web_search"],
]);
const NOT_RUN = {
  refused:
    /^(?:Qwen Code requires permission to use "[^"]*", but that permission was declined|Tool blocked by plan mode)/,
  timed_out: /^Command timed out after \d+ms/,
};
const BACKGROUND_SHELL = /^Background shell (?:started\.\nid: (\S+)|(\S+) started \(pid)/;

/** A tool that the model had to search for is called through `tool_call`. */
export function actualCall(id: unknown, name: unknown, input: unknown): ToolCall {
  const inner = name === "tool_call" ? asText(asRow(input).name) : undefined;
  if (inner !== undefined) return { id: asText(id), name: inner, input: asRow(input).arguments };
  return { id: asText(id), name: asText(name) ?? "unknown", input };
}

export function qwenCall(call: ToolCall): RunFact[] {
  const input = asRow(call.input);
  return callFacts(call, intentOf(call.name, input), call.name === "todo_write" ? input.todos : undefined);
}

function intentOf(name: string, input: Row): ToolIntent | undefined {
  if (name === "notebook_edit") return pathIntent("edit", input.notebook_path);
  return geminiIntent(GEMINI_NAMES.get(name) ?? name, input);
}

/** The result of a call, followed by what the person said or approved in it. */
export function qwenResult({ id, name }: Omit<ToolCall, "input">, settled: Settled): RunFact[] {
  const display = asRow(settled.display);
  const text = withoutElements(settled.text, (tag) => tag === "system-reminder");
  const call = { id, name, input: { file_path: display.filePath } };
  const [result] = geminiResult(call, { ...settled, text });
  if (result?.type !== "tool.returned") return [];
  if (settled.status !== "success") return [withoutOutcome(result, reasonIn(text, NOT_RUN))];
  return [
    withoutOutcome(result, name === "run_shell_command" && backgroundShell(text) ? "background" : undefined),
    ...asRows(display.answers).flatMap(({ question, answer }) => answered(question, answer)),
    ...(display.type === "plan_summary" && display.rejected !== true ? approved(display.plan) : []),
  ];
}

/** The id of the shell that a result says was started. */
export function backgroundShell(text: string): string | undefined {
  const [, toldToModel, shownToUser] = BACKGROUND_SHELL.exec(text) ?? [];
  return toldToModel ?? shownToUser;
}
