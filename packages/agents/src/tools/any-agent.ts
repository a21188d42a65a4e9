import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { claudeIntent } from "../claude/tools.ts";
import { codexIntent } from "../codex/tools.ts";
import { geminiIntent } from "../gemini/tools.ts";
import { opencodeIntent } from "../opencode/tools.ts";
import { asRow, asText, parseJson, type Row } from "../transcript/loose-json.ts";
import { callFacts, pathIntent, shellIntent, type ToolCall } from "./call.ts";

/** The facts of a call in a format that any agent may have written. Its arguments may be JSON inside a string. */
export function anyAgentCall(given: ToolCall): RunFact[] {
  const call = {
    ...given,
    input: typeof given.input === "string" ? (parseJson(given.input) ?? given.input) : given.input,
  };
  const input = asRow(call.input);
  const intent =
    claudeIntent(call.name, input) ??
    codexIntent(call.name, call.input) ??
    opencodeIntent(call.name, input) ??
    geminiIntent(call.name, input) ??
    intentByShape(call.name, input);
  return callFacts(call, intent, intent?.kind === "plan" ? (input.todos ?? input.plan) : undefined);
}

function intentByShape(name: string, input: Row): ToolIntent | undefined {
  const file = input.path ?? input.file_path;
  if (/edit|write/i.test(name)) return pathIntent(input.command === "view" ? "read" : "edit", file);
  if (/read|view/i.test(name)) return pathIntent("read", file);
  return /bash|shell|terminal/i.test(name) ? shellIntent(input.command ?? asText(input.keystrokes)?.trim()) : undefined;
}
