import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import {
  callFacts,
  delegateIntent,
  editIntent,
  pathIntent,
  searchIntent,
  shellIntent,
  type ToolCall,
} from "../tools/call.ts";
import { asRow, type Row } from "../transcript/loose-json.ts";

export function geminiIntent(name: string, input: Row): ToolIntent | undefined {
  switch (name) {
    case "run_shell_command":
      return shellIntent(input.command);
    case "read_file":
    case "read_many_files":
      return pathIntent("read", input.file_path ?? input.absolute_path ?? input.paths ?? input.include);
    case "replace":
    case "write_file":
      return editIntent(input.file_path, [{ before: input.old_string, after: input.new_string ?? input.content }]);
    case "glob":
    case "grep_search":
    case "search_file_content":
    case "list_directory":
    case "google_web_search":
      return searchIntent(input.pattern ?? input.query ?? input.dir_path ?? input.path);
    case "invoke_agent":
    case "delegate_to_agent":
    case "codebase_investigator":
      return delegateIntent(input.prompt ?? input.objective);
    case "write_todos":
      return { kind: "plan" };
    default:
      return undefined;
  }
}

export function geminiCall(call: ToolCall): RunFact[] {
  const input = asRow(call.input);
  if (call.name.startsWith("tracker_")) return callFacts(call, { kind: "plan" });
  return callFacts(call, geminiIntent(call.name, input), call.name === "write_todos" ? input.todos : undefined);
}
