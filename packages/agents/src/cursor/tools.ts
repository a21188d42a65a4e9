import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import {
  callFacts,
  delegateIntent,
  editIntent,
  patchIntent,
  pathIntent,
  planStatus,
  searchIntent,
  shellIntent,
  type ToolCall,
} from "../tools/call.ts";
import { asId, asRow, asRows, asText } from "../transcript/loose-json.ts";

export function cursorCall(call: ToolCall): RunFact[] {
  const { todos, merge } = asRow(call.input);
  if (call.name !== "TodoWrite") return callFacts(call, cursorIntent(call));
  if (merge !== true) return callFacts(call, { kind: "plan" }, todos);
  const items = asRows(todos).map(({ id, content, status }) => {
    return { id: asId(id), text: asText(content), status: planStatus(status) };
  });
  return [...callFacts(call, { kind: "plan" }), { type: "plan.updated", mode: "merge", items }];
}

function cursorIntent({ name, input: given }: ToolCall): ToolIntent | undefined {
  const input = asRow(given);
  switch (name) {
    case "Shell":
      return shellIntent(input.command);
    case "Read":
    case "ReadFile":
      return pathIntent("read", input.path);
    case "Write":
    case "StrReplace":
      return editIntent(input.path, [{ before: input.old_string, after: input.new_string ?? input.contents }]);
    case "Delete":
      return pathIntent("edit", input.path);
    case "ApplyPatch":
      return patchIntent(input.patch ?? given);
    case "Grep":
    case "Glob":
    case "SemanticSearch":
    case "WebSearch":
      return searchIntent(input.pattern ?? input.glob_pattern ?? input.query ?? input.search_term);
    case "Task":
    case "Subagent":
      return delegateIntent(input.prompt);
    case "CreatePlan":
      return { kind: "plan" };
    default:
      return undefined;
  }
}
