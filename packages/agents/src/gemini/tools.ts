import type { RunFact } from "@agent-continuity/core/events/event";
import type { ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { callFacts, delegateIntent, pathIntent, searchIntent, shellIntent, type ToolCall } from "../tools/call.ts";
import { asRow, type Row } from "../transcript/loose-json.ts";

const TRAILER_LINE = /^(?:Exit Code: |Signal: |Background PIDs: |Process Group PGID: |Error: \(none\)$)/;

export function geminiIntent(name: string, input: Row): ToolIntent | undefined {
  switch (name) {
    case "run_shell_command":
      return shellIntent(input.command);
    case "read_file":
    case "read_many_files":
      return pathIntent("read", input.file_path ?? input.absolute_path ?? input.paths ?? input.include);
    case "replace":
    case "write_file":
      return pathIntent("edit", input.file_path);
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
  return callFacts(call, geminiIntent(call.name, input), call.name === "write_todos" ? input.todos : undefined);
}

/** A failed command counts as a success: its exit code is only in the text that follows its output. */
export function geminiResult(call: Omit<ToolCall, "input">, text: string, failed: boolean): RunFact<"tool.returned"> {
  const unwrapped = /^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s.exec(text)?.[1] ?? text;
  const returned = { type: "tool.returned", call_id: call.id, is_error: failed } as const;
  if (call.name !== "run_shell_command") return { ...returned, output: unwrapped, exit_code: null };

  const lines = unwrapped.split("\n");
  const trailer = lines.splice(lines.findLastIndex((line) => !TRAILER_LINE.test(line)) + 1).join("\n");
  const stated = /^Exit Code: (-?\d{1,10})$/m.exec(trailer)?.[1];
  const ended = !failed && !/^(?:Exit Code: \(none\)|Signal: (?!\(none\)|0))/m.test(trailer);
  const unstated = ended ? 0 : null;
  const exit_code = stated === undefined ? unstated : Number(stated);
  const output = lines.join("\n").replace(/^(?:Command: .*?\nDirectory: [^\n]*\n)?Output: /s, "");
  return { ...returned, output, exit_code, is_error: failed || (exit_code ?? 0) !== 0 };
}
