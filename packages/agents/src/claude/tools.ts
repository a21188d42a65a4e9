import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import {
  callFacts,
  delegateIntent,
  pathIntent,
  planStatus,
  searchIntent,
  shellIntent,
  type ToolCall,
} from "../tools/call.ts";
import { contentText, taggedText, withoutElements } from "../transcript/content.ts";
import { asId, asRow, asText, type Row } from "../transcript/loose-json.ts";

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
      return pathIntent("edit", input.file_path ?? input.notebook_path);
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

/** The facts of a `tool_result` block. `name` is that of the tool that was called. */
export function claudeResult(block: Row, name: string | undefined): RunFact[] {
  const text = withoutElements(contentText(block.content), (tag) => tag === "system-reminder");
  const failed = block.is_error === true;
  const stated = failed ? /^(?:Error: )?Exit code (-?\d{1,10})\n?/.exec(text) : null;
  const returned: RunFact = {
    type: "tool.returned",
    call_id: asText(block.tool_use_id),
    output: (failed ? taggedText(text, "tool_use_error") : undefined) ?? text,
    exit_code: stated ? Number(stated[1]) : unstatedExitCode(name, failed, text),
    is_error: failed,
  };
  // A task's id is only in its result.
  const created = name === "TaskCreate" ? /^Task #(\S+) created successfully: (.+)/s.exec(text) : null;
  if (!created) return [returned];
  const item = { id: created[1], text: created[2], status: "pending" as const };
  return [returned, { type: "plan.updated", mode: "merge", items: [item] }];
}

function unstatedExitCode(name: string | undefined, failed: boolean, text: string): number | null {
  const ranToItsEnd = (name === "Bash" || name === "PowerShell") && !text.startsWith("Command running in background");
  return ranToItsEnd && !failed ? 0 : null;
}
