import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import {
  callFacts,
  delegateIntent,
  editIntent,
  pathIntent,
  planStatus,
  searchIntent,
  shellIntent,
  type ToolCall,
} from "../tools/call.ts";
import { asId, asRow, asRows, asText, type Row } from "../transcript/loose-json.ts";

export function claudeIntent(name: string, input: Row): ToolIntent | undefined {
  switch (name) {
    case "Bash":
    case "PowerShell":
      return shellIntent(input.command);
    case "Read":
    case "NotebookRead":
      return pathIntent("read", input.file_path ?? input.notebook_path);
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return editIntent(
        input.file_path ?? input.notebook_path,
        asRows(input.edits ?? [input]).map((edit) => ({
          before: edit.old_string,
          after: edit.new_string ?? edit.content ?? edit.new_source,
        })),
      );
    case "Grep":
    case "Glob":
    case "LS":
    case "WebSearch":
    case "WebFetch":
      return searchIntent(input.pattern ?? input.query ?? input.url ?? input.path);
    case "Agent":
    case "Task":
      return delegateIntent(input.description ?? input.prompt);
    case "TodoWrite":
    case "TodoRead":
    case "TaskCreate":
    case "TaskUpdate":
    case "TaskList":
    case "TaskGet":
      return { kind: "plan" };
    default:
      return undefined;
  }
}

/** The facts of a `tool_use` block. */
export function claudeCall(call: ToolCall): RunFact[] {
  const input = asRow(call.input);
  const facts = callFacts(call, claudeIntent(call.name, input), call.name === "TodoWrite" ? input.todos : undefined);
  const id = call.name === "TaskUpdate" ? asId(input.taskId) : undefined;
  const change = { text: asText(input.subject), status: planStatus(input.status) };
  if (id === undefined || (change.text ?? change.status) === undefined) return facts;
  return [...facts, { type: "plan.updated", mode: "merge", items: [{ id, ...change }] }];
}
